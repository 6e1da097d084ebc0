// Each edit is really run, before and after. An edit that changes what the program prints must raise an alarm.

import assert from "node:assert/strict";
import { installed, Lab, PYTHON } from "../evidence/runs/lab.ts";
import { testNeeding } from "../support/needs.ts";

const append = (path, text) => ({ path, change: (old) => old + text });
const replace = (path, from, to) => ({
  path,
  change(old) {
    assert(old.includes(from), `${path} lacks ${from}`);
    return old.replace(from, () => to);
  },
});

function outcome(lab: Lab, [program, ...args]: string[]): string {
  const env = { PYTHONDONTWRITEBYTECODE: "1" };
  const { code, stdout } = new Deno.Command(program, { args, cwd: lab.project.root, env }).outputSync();
  return `${code} ${new TextDecoder().decode(stdout).replace(/ in [\d.]+s/, "")}`;
}

async function judge(files, command: string[], { quiet = [], harmful = [] }) {
  using lab = new Lab(files, true);
  const run = await lab.run(command, { env: { PYTHONDONTWRITEBYTECODE: "1" } });
  const before = outcome(lab, command);
  for (const edit of [...quiet, ...harmful]) {
    const old = lab.project.read(edit.path);
    lab.project.write(edit.path, edit.change(old));
    const [changes, after] = [await lab.changes(run), outcome(lab, command)];
    const shown = `${edit.path}:\n${lab.project.read(edit.path)}`;
    lab.project.write(edit.path, old);
    assert.equal(after !== before, harmful.includes(edit), `the truth about ${shown}`);
    assert.equal(changes.length > 0, harmful.includes(edit), `${changes} for ${shown}`);
  }
}

const python = (name, files, edits, args = ["main.py"]) =>
  testNeeding(["python3"], name, () => judge(files, [PYTHON, ...args], edits));
const node = (name, files, edits) => testNeeding(["node"], name, () => judge(files, ["node", "main.mjs"], edits));

const LIBRARY = `"""Tools."""
import enum
import functools
import typing as t
from dataclasses import dataclass
__all__ = ["Base", "Model", "area", "spare"]
REGISTRY = []
def register(function):
    REGISTRY.append(function)
    return function
def area(r):
    """The area."""
    return round(3.14 * r * r)
def spare(a, b=1):
    return a
class Base:
    def name(self):
        return "base"
class Model(Base):
    """A model."""
    def size(self):
        return 1
`;

python("a Python definition that nothing uses is no change, unless defining it has an effect", {
  "lib.py": LIBRARY,
  "main.py":
    "from lib import *\nimport lib\nm = Model()\nprint(area(2), m.name(), m.size(), len(lib.REGISTRY), m == Model())\n",
}, {
  quiet: [
    append(
      "lib.py",
      "def plot(x: t.List[int], y: int = -1, *z, scale=(1, 2), **k) -> t.Optional[Model]:\n    'Doc.'\n    return x\n",
    ),
    append("lib.py", "@functools.lru_cache(maxsize=None)\ndef cached(): return 1\n"),
    append(
      "lib.py",
      "class Bigger(Model):\n    limit = 3\n    def __init__(self): pass\n    def size(self): return 2\n",
    ),
    append("lib.py", "@dataclass\nclass Row:\n    a: int\n    b: str = ''\nclass Oops(ValueError): pass\n"),
    append("lib.py", "    @property\n    def depth(self):\n        return 3\n"),
    append("lib.py", "class Colour(enum.Enum):\n    red = 1\n    blue = 2\n"),
    append("main.py", "def later(): pass\n"),
    replace("lib.py", "def spare(a, b=1)", "def spare(a, b=2, c=None)"),
    replace("lib.py", '"""A model."""', '"""The model."""'),
    { path: "lib.py", change: (old) => old.replace(', "spare"', "").replace("def spare(a, b=1):\n    return a\n", "") },
    { path: "lib.py", change: (old) => old.replace('"spare"', '"spare", "extra"') + "def extra(): pass\n" },
  ],
  harmful: [
    append("lib.py", "def area(r): return 0\n"),
    append("lib.py", "def round(x): return x\n"),
    append("lib.py", "    def name(self): return 'model'\n"),
    append("lib.py", "    def __eq__(self, other): return True\n"),
    append("lib.py", "@register\ndef plugin(): pass\n"),
    append("lib.py", "def noisy(x=print('hi')): pass\n"),
    append("lib.py", "def typo(x: Missing): pass\n"),
    append("lib.py", "def typo(x: t.Lisst): pass\n"),
    append("lib.py", "def typo(x: t.Optional[int, str]): pass\n"),
    append("lib.py", "def typo(x: 'Model' | None): pass\n"),
    append("lib.py", "def typo(a=1, b): pass\n"),
    append("lib.py", "    def copy(self) -> Model: pass\n"),
    append("lib.py", "class Pair(t.NamedTuple):\n    _first: int\n"),
    append("lib.py", "class Colour(enum.Enum):\n    red = 1\n    red = 2\n"),
    append("lib.py", "class Level(enum.IntEnum):\n    low = 'a'\n"),
    append("lib.py", "class Loud:\n    print('hi')\n"),
    append("lib.py", "class Holder:\n    @register\n    def method(self): pass\n"),
    append("lib.py", "@dataclass\nclass Row:\n    a: list = []\n"),
    replace("lib.py", "def spare(a, b=1):\n    return a\n", ""),
    replace("lib.py", '"spare"]', '"spare", "missing"]'),
    replace("lib.py", '"area", ', ""),
  ],
});

const FUNCTION = append("lib.py", "def added(): pass\n");
const METHOD = append("lib.py", "    def added(self): pass\n");
const THING = "class Thing:\n    def one(self): return 1\n";

for (
  const [how, main, edit] of [
    ["dir", "import lib\nprint(dir(lib))", FUNCTION],
    ["__dict__", "import lib as it\nprint(list(it.__dict__))", FUNCTION],
    ["a computed name", "import lib\nprint(getattr(lib, 'add' + 'ed', None) is None)", FUNCTION],
    ["a string", "import lib\nprint(hasattr(lib.Thing, 'added'))", METHOD],
    ["a function", "import lib\ndef show():\n    print(dir(lib))\nshow()", FUNCTION],
    ["an imported class", "from lib import Thing\nprint(hasattr(Thing, 'add' + 'ed'))", METHOD],
    ["settings", "import lib\nconfig = lib.Thing()\nprint(hasattr(config, 'add' + 'ed'))", METHOD],
    ["globals", "from lib import *\nprint(len(globals()))", FUNCTION],
    ["sys.modules", "import lib, sys\nprint(len(vars(sys.modules['lib'])))", FUNCTION],
    ["getmembers", "import inspect\nfrom lib import Thing\nprint(len(inspect.getmembers(Thing)))", METHOD],
    [
      "__subclasses__",
      "from lib import Thing\nprint(Thing.__subclasses__())",
      append("lib.py", "class Sub(Thing): pass\n"),
    ],
    [
      "an optional hook of an unknown library",
      "import lib\nfrom xml.etree.ElementTree import XMLParser\nparser = XMLParser(target=lib.Thing())\nparser.feed('<a>b</a>')",
      append("lib.py", "    def data(self, text): print(text)\n"),
    ],
    ["a library that loads it", "import pkgutil\nprint(len(dir(pkgutil.resolve_name('lib'))))", FUNCTION],
  ]
) {
  python(`a new definition counts where code looks for it through ${how}`, { "lib.py": THING, "main.py": main }, {
    harmful: [edit],
  });
}

python("a new method counts where a library's class or a registering base may use it", {
  "lib.py": `import ast, json
class Plugin:
    count = 0
    def __init_subclass__(cls): Plugin.count += 1
class Mixin:
    pass
class Encoder(Mixin, json.JSONEncoder):
    pass
class Walker(ast.NodeVisitor):
    seen = 0
`,
  "main.py":
    "import ast, json, lib\nw = lib.Walker()\nw.visit(ast.parse('x'))\nprint(w.seen, lib.Plugin.count, json.dumps(1, cls=lib.Encoder))\n",
}, {
  harmful: [
    append("lib.py", "    def visit_Name(self, node): self.seen = 1\n"),
    append("lib.py", "class Extra(Plugin): pass\n"),
    replace("lib.py", "class Mixin:\n    pass", "class Mixin:\n    def encode(self, o): return 'other'"),
  ],
});

python("a class that only a pickle names still counts, and a new one does not", {
  "lib.py": "class Settings:\n    rate = 1\n",
  "saved.pkl": "clib\nSettings\n(tR.",
  "main.py": "import pickle, lib\nprint(pickle.load(open('saved.pkl', 'rb')).rate)\n",
}, { quiet: [append("lib.py", "class Other: pass\n")], harmful: [replace("lib.py", "rate = 1", "rate = 2")] });

python("a class that was there counts, since a library may find it by a computed name", {
  "lib.py": "VERSION = 1\nclass Production:\n    rate = 1\n",
  "main.py":
    "import pkgutil\nfrom lib import VERSION\nprint(pkgutil.resolve_name('lib:' + 'production'.title()).rate)\n",
}, { quiet: [append("lib.py", "class Other: pass\n")], harmful: [replace("lib.py", "rate = 1", "rate = 2")] });

for (
  const main of [
    "from kit import tools\nprint(dir(tools))",
    "import kit\nprint(dir(kit.tools))",
    "from kit import *\nprint(dir(tools))",
  ]
) {
  python(`a module is searched under its alias in ${main.replace("\n", "; ")}`, {
    "kit/__init__.py": "import lib as tools\n",
    "lib.py": THING,
    "main.py": main,
  }, { harmful: [FUNCTION] });
}

const science = installed("science");
testNeeding([science], "a template may name a new property", () =>
  judge(
    {
      "page.html": "{{ thing.added }}",
      "lib.py": THING,
      "main.py": "import jinja2, lib\nprint(jinja2.Template(open('page.html').read()).render(thing=lib.Thing()))\n",
    },
    [science.path, "main.py"],
    {
      quiet: [FUNCTION],
      harmful: [append("lib.py", "    @property\n    def added(self): return 1\n")],
    },
  ));

testNeeding([science], "the docstring of a field's type counts in a schema", () =>
  judge(
    {
      "lib.py": 'import enum\nclass Colour(enum.Enum):\n    "A hue."\n    red = 1\ndef one():\n    "One."\n',
      "main.py":
        "import lib, pydantic\nclass Pen(pydantic.BaseModel):\n    ink: list[lib.Colour]\nprint(Pen.model_json_schema(), lib.one())\n",
    },
    [science.path, "main.py"],
    {
      quiet: [replace("lib.py", "One.", "First.")],
      harmful: [replace("lib.py", "A hue.", "A shade.")],
    },
  ));

const pytest = installed("py3.12");
testNeeding([pytest], "under pytest a new test or hook counts, and a new helper in the library does not", () =>
  judge(
    {
      "lib.py": "def one(): return 1\n",
      "conftest.py": "",
      "test_lib.py": "import lib\nclass TestOne:\n    def test_one(self): assert lib.one() == 1\n",
    },
    [pytest.path, "-m", "pytest", "-q", "-p", "no:cacheprovider"],
    {
      quiet: [append("lib.py", "def two(): return 2\n")],
      harmful: [
        append("test_lib.py", "def test_two(): pass\n"),
        append("test_lib.py", "    def test_more(self): pass\n"),
        append("test_lib.py", "    def setup_method(self): raise ValueError\n"),
        append("conftest.py", "def pytest_collection_modifyitems(items): items.clear()\n"),
      ],
    },
  ));

testNeeding([pytest], "a new test or hook counts also where every test that ran is decorated", () =>
  judge(
    {
      "conftest.py": "SIZES = [1]\n",
      "test_lib.py":
        "import pytest\nfrom conftest import SIZES\nclass TestOne:\n    @pytest.mark.parametrize('n', SIZES)\n    def test_one(self, n): pass\n",
    },
    [pytest.path, "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_lib.py::TestOne"],
    {
      harmful: [
        append("test_lib.py", "    def test_more(self): pass\n"),
        append("conftest.py", "def pytest_collection_modifyitems(items): items.clear()\n"),
      ],
    },
  ));

testNeeding([pytest], "a new test counts under the project's own naming rule", () =>
  judge(
    {
      "pytest.ini": "[pytest]\npython_classes = *Suite\npython_functions = should_*\n",
      "test_lib.py":
        "import pytest\nclass OneSuite:\n    @pytest.mark.parametrize('n', [1])\n    def should_add(self, n): pass\n",
    },
    [pytest.path, "-m", "pytest", "-q", "-p", "no:cacheprovider"],
    { harmful: [append("test_lib.py", "    def should_subtract(self): pass\n")] },
  ));

testNeeding([science], "a Click command's docstring counts where the program asks for its summary", () =>
  judge(
    { "main.py": 'import click\n@click.command()\ndef train():\n    "Trains."\nprint(train.get_short_help_str())\n' },
    [science.path, "main.py"],
    { harmful: [replace("main.py", "Trains.", "Fits.")] },
  ));

python("a new definition counts above an import that must come first", {
  "main.py": "from __future__ import annotations\nprint(1)\n",
}, { harmful: [replace("main.py", "from", "def early(): pass\nfrom")] });

testNeeding(
  [pytest],
  "where doctests run, a docstring counts",
  () =>
    judge({ "lib.py": 'def one():\n    """\n    >>> one()\n    1\n    """\n    return 1\n' }, [
      ...[pytest.path, "-m", "pytest", "-q", "--doctest-modules", "-p", "no:cacheprovider"],
    ], { harmful: [replace("lib.py", "    1\n", "    2\n")] }),
);

const old = installed("py3.9");
testNeeding(
  [old],
  "a union in a new signature counts on a Python that refuses it",
  () =>
    judge({ "main.py": "print(1)\n" }, [old.path, "main.py"], {
      quiet: [append("main.py", "def f(x: list[int]): pass\n")],
      harmful: [append("main.py", "def f(x: int | None): pass\n")],
    }),
);

python("where code may compile a function without running it, every function counts", {
  "main.py": "import inspect\ndef kernel(): return 1\nprint(kernel.__code__.co_consts)\n",
}, { harmful: [replace("main.py", "return 1", "return 2")] });

const COMMAND_LINE = `"""Trains."""
import argparse
def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", default=1, help="the rate (default: %(default)s)")
    parser.add_argument("--seed")
    print(parser.parse_args().rate)
main()
`;
const HELP_EDITS = [
  replace("main.py", "the rate", "how fast"),
  replace("main.py", "Trains.", "Trains a model."),
  replace("main.py", '"--seed"', '"--seed", help="the seed"'),
];

python("help text that was not printed is no change", { "main.py": COMMAND_LINE }, {
  quiet: HELP_EDITS,
  harmful: [replace("main.py", "default=1", "default=2")],
});
python("help text that was printed counts", { "main.py": COMMAND_LINE }, { harmful: HELP_EDITS }, [
  "main.py",
  "--help",
]);

const DOCUMENTED = '"""Tools."""\ndef search():\n    """Looks."""\ndef other():\n    """Else."""\n';
python("a docstring counts where its function is handed to a library", {
  "lib.py": DOCUMENTED,
  "main.py": "import inspect, lib\nlib.other()\nprint(dict(inspect.getmembers(lib.search))['__do' + 'c__'])\n",
}, { quiet: [replace("lib.py", "Else.", "More.")], harmful: [replace("lib.py", "Looks.", "Finds.")] });

for (
  const [how, setUp] of [
    ["an import", "from lib import search as tool"],
    ["an assignment", "import lib\ntool = lib.search"],
    ["a return", "import lib\ndef pick(): return lib.search\ntool = pick()"],
  ]
) {
  python(`a docstring counts where its function reaches a library through ${how}`, {
    "lib.py": DOCUMENTED,
    "main.py": `import inspect\n${setUp}\nprint(dict(inspect.getmembers(tool))['__do' + 'c__'])\n`,
  }, { quiet: [replace("lib.py", "Else.", "More.")], harmful: [replace("lib.py", "Looks.", "Finds.")] });
}

python("a docstring counts where a library asks for it on an object that it was given", {
  "main.py": `from xmlrpc.server import SimpleXMLRPCDispatcher
class Service:
    def add(self):
        "Adds."
server = SimpleXMLRPCDispatcher()
server.register_instance(Service())
print(server.system_methodHelp("add"))
`,
}, { harmful: [replace("main.py", "Adds.", "Sums.")] });

python("a docstring is no change where its function goes only to libraries that never read one", {
  "lib.py": DOCUMENTED,
  "main.py": "import functools, lib\nprint(functools.partial(lib.search)())\n",
}, { quiet: [replace("lib.py", "Looks.", "Finds.")] });

python("a variable that is named like a module, and a search in a library, reflect on nothing of the project", {
  "lib.py": THING,
  "main.py":
    "import math, lib\ndef half(lib):\n    return abs(lib) / 2\nprint(half(4), getattr(math, 'p' + 'i'), lib.Thing().one())\n",
}, { quiet: [FUNCTION, METHOD] });

const COPIED = `${DOCUMENTED}other.__doc__ = search.__doc__\n`;
python("copying a docstring is not reading it", { "lib.py": COPIED, "main.py": "import lib" }, {
  quiet: [FUNCTION, replace("lib.py", "Looks.", "Finds.")],
});
python("a copied docstring counts where the copy is handed to a library", {
  "lib.py": COPIED,
  "main.py": "import inspect, lib\nprint(dict(inspect.getmembers(lib.other))['__do' + 'c__'])\n",
}, { harmful: [replace("lib.py", "Looks.", "Finds.")] });

python("a docstring counts where code reads it", {
  "lib.py": DOCUMENTED,
  "main.py": '"""Main."""\nimport lib\nprint(__doc__, lib.other.__doc__)\n',
}, { harmful: [replace("lib.py", "Else.", "More."), replace("main.py", "Main.", "First.")] });

const SHAPES = `export function area(r) { return Math.round(3.14 * r * r) + parseInt("1"); }
function spare() {}
export class Base { name() { return "base"; } }
export class Model extends Base {
  size() { return 1; }
}
`;
const inModel = (member) => replace("lib.mjs", "  size()", `  ${member}\n  size()`);

node("a JavaScript definition that nothing uses is no change, unless defining it has an effect", {
  "lib.mjs": SHAPES,
  "main.mjs":
    'import { area, Model } from "./lib.mjs";\nconst m = new Model();\nconsole.log(area(2), m.name(), m.size(), JSON.stringify(m));\n',
}, {
  quiet: [
    append("lib.mjs", "export function plot(x = console.log(1)) {}\nexport const draw = (x) => x;\n"),
    append("lib.mjs", "export class Bigger extends Model { limit = 3; size() { return 2; } }\n"),
    replace("lib.mjs", "function spare() {}\n", ""),
    inModel("depth() { return 3; }"),
  ],
  harmful: [
    append("lib.mjs", "function parseInt() { return 5; }\n"),
    append("lib.mjs", "function spare() {}\n"),
    append("lib.mjs", "class Loud { static x = console.log('hi'); }\n"),
    append("lib.mjs", "class Orphan extends Missing {}\n"),
    inModel("name() { return 'model'; }"),
    inModel("toJSON() { return 1; }"),
  ],
});

for (
  const main of [
    'import * as lib from "./lib.mjs";\nconsole.log(Object.keys(lib));',
    'console.log(Object.keys(await import("./lib.mjs")));',
    'const lib = await import("./lib.mjs");\nconsole.log(typeof lib["add" + "ed"]);',
  ]
) {
  node(`a new export counts after ${main.replace("\n", " ")}`, { "lib.mjs": SHAPES, "main.mjs": main }, {
    quiet: [append("lib.mjs", "function hidden() {}\n")],
    harmful: [append("lib.mjs", "export function added() {}\n")],
  });
}

node("a new export counts where its module is searched under an alias", {
  "package.json": '{ "imports": { "#shapes": "./lib.mjs" } }',
  "lib.mjs": SHAPES,
  "main.mjs": 'import "./lib.mjs";\nimport * as shapes from "#shapes";\nconsole.log(Object.keys(shapes));',
}, { harmful: [append("lib.mjs", "export function added() {}\n")] });

node("a new getter counts, since any computed key may read it", {
  "lib.mjs": SHAPES,
  "main.mjs": 'import { Model } from "./lib.mjs";\nconst key = "dep" + "th";\nconsole.log(new Model()[key] + 1);',
}, { harmful: [inModel("get depth() { return 3; }")] });

node("a new method counts where one is looked up by a computed name and called later", {
  "lib.mjs": SHAPES,
  "main.mjs":
    'import { Model } from "./lib.mjs";\nconst m = new Model();\nconst found = m["dep" + "th"];\nconsole.log(found && found.call(m));',
}, { harmful: [inModel("depth() { return 3; }")] });

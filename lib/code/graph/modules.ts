import { basename, dirname, join } from "pathe";
import { familyOf } from "../language.ts";

const SCRIPT_ENDINGS = ["", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs"].flatMap((end) => [end, `/index${end}`]);

/** A file, and the names still to be looked up in it. */
export interface ImportTarget {
  path: string;
  names: string[];
}

/** Finds the repository's file behind an import. Installed packages resolve to nothing. */
export class Modules {
  readonly #paths: Set<string>;
  /** For each top-level Python module or package, the folders that hold one of that name. They may be on Python's path. */
  readonly #pythonRoots = new Map<string, string[]>();
  /** The names of Python's files and of their folders. No other name can be a module. */
  readonly #pythonNames = new Set<string>();
  readonly #found = new Map<string, string | undefined>();

  constructor(paths: Iterable<string>) {
    this.#paths = new Set(paths);
    for (const path of this.#paths) {
      if (!path.endsWith(".py")) continue;
      this.#pythonNames.add(basename(path, ".py")).add(basename(dirname(path)));
      let top = path;
      while (top.includes("/") && this.#paths.has(`${dirname(top)}/__init__.py`)) top = dirname(top);
      const name = top.slice(top.lastIndexOf("/") + 1).replace(/\.py$/, "");
      const roots = this.#pythonRoots.get(name) ?? [];
      if (!roots.includes(dirname(top))) this.#pythonRoots.set(name, [...roots, dirname(top)]);
    }
  }

  /** Where `names` within `module` may lead, best first: in Python the leading names may be modules themselves. */
  resolve(importer: string, module: string, names: string[]): ImportTarget[] {
    if (module === "") return [{ path: importer, names }];
    const isPython = familyOf(importer) === "python";
    const targets: ImportTarget[] = [];
    const folder = importer.slice(0, Math.max(0, importer.lastIndexOf("/"))) || ".";
    for (let taken = isPython ? names.length : 0; taken >= 0; taken--) {
      if (taken > 0 && !this.#pythonNames.has(names[taken - 1]!)) continue;
      const full = [module, ...names.slice(0, taken)].reduce((a, b) => a.endsWith(".") ? a + b : `${a}.${b}`);
      const key = `${isPython} ${folder}\0${full}`;
      const path = this.#found.getOrInsertComputed(
        key,
        () => isPython ? this.#python(folder, full) : this.#script(folder, full),
      );
      if (path) targets.push({ path, names: names.slice(taken) });
    }
    return targets;
  }

  #python(folder: string, module: string): string | undefined {
    const dots = /^\.*/.exec(module)![0].length;
    const parts = module.slice(dots).split(".");
    const elsewhere = this.#pythonRoots.get(parts[0]!) ?? [];
    const roots = dots > 0
      ? [join(folder, "../".repeat(dots - 1))]
      : [...foldersUpFrom(folder).filter((root) => !this.#paths.has(`${root}/__init__.py`)), "src", folder];
    if (dots === 0 && elsewhere.length === 1) roots.push(elsewhere[0]!);
    return this.#first(roots.map((root) => join(root, ...parts)), ["/__init__.py", ".py"]);
  }

  #script(folder: string, specifier: string): string | undefined {
    // `@/x` and `~/x` are the usual aliases for the source folder.
    const aliased = /^[@~]\/(.+)/.exec(specifier)?.[1];
    if (!aliased && !specifier.startsWith(".")) return undefined;
    const stems = aliased
      ? foldersUpFrom(folder).flatMap((root) => [join(root, "src", aliased), join(root, aliased)])
      : [join(folder, specifier)];
    return this.#first(stems.flatMap(sourceNames), SCRIPT_ENDINGS);
  }

  #first(stems: string[], endings: string[]): string | undefined {
    const paths = stems.flatMap((stem) =>
      endings.map((ending) => (stem.replace(/\/$/, "") + ending).replace(/^\.\//, ""))
    );
    return paths.find((path) => this.#paths.has(path));
  }
}

/** TypeScript imports its own files by the name of their output, so `a.js` may mean `a.ts` or `a.tsx`. */
function sourceNames(path: string): string[] {
  return [path, path.replace(/\.([cm]?)js(x?)$/, ".$1ts$2"), path.replace(/\.js$/, "")];
}

function foldersUpFrom(folder: string): string[] {
  return folder === "." ? ["."] : [folder, ...foldersUpFrom(dirname(folder))];
}

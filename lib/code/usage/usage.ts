// Which definitions a run needed. One that it did not need can be added, changed or removed with no effect on it.
// The answer follows from the code that ran, so it is worked out alike when a run is recorded and when it is judged.

import { Digest } from "../digest.ts";
import { Modules } from "../graph/modules.ts";
import { familyOf } from "../language.ts";
import { type ClassFamily, familiesOf } from "./class_families.ts";
import { isPlainLibrary, isProtocolMethod, LANGUAGE_HOOK, TEST_NAME } from "./conventions.ts";
import type { Definition, Layout, Reference, Reflection, Uses } from "./layout.ts";
import { UsesBuilder } from "./rules.ts";

export interface LoadedFile {
  path: string;
  layout: Layout;
  /** The names of the functions that ran. */
  ran: string[];
  /** A library loaded it, and may look up any name in it, as pytest does in `conftest.py`. */
  isExposed?: boolean;
  /** Definitions that count although no code names them. */
  foundUnseen?: string[];
}

export interface Circumstances {
  command: string[];
  pythonVersion?: string;
}

/** Node's module system is slow to start, so it is loaded only when this is asked. */
function isBuiltin(specifier: string): boolean {
  return specifier.startsWith("node:") || process.getBuiltinModule("node:module").isBuiltin(specifier);
}

/** Those of the files that another of them imports by name. */
export function importedFiles(files: Pick<LoadedFile, "path" | "layout">[]): Set<string> {
  const modules = new Modules(files.map(({ path }) => path));
  const imported = new Set<string>();
  for (const { path, layout } of files) {
    for (const { module, members } of layout.imports.filter(({ module }) => module !== "")) {
      for (const target of modules.resolve(path, module, members)) imported.add(target.path);
    }
  }
  return imported;
}

/** The class that a method belongs to; undefined for any other definition. */
function classOf({ owner }: Definition, { definitions }: Layout): Definition | undefined {
  return owner === undefined ? undefined : definitions[owner];
}

export class Usage {
  readonly #modules: Modules;
  readonly #layouts: Map<string, Layout>;
  readonly #families: Map<string, ClassFamily>;
  readonly #needed = new Set<Definition>();
  /** Definitions that hold a function which ran. */
  readonly #executed = new Set<Definition>();
  /** These three gather the `Uses` of the code that ran and of the definitions that are needed. */
  readonly #names = new Set<string>();
  readonly #passed = new Set<string>();
  readonly #reflects = new Set<Reflection>();
  /** Families and files in which something ran that no code names, so a library calls their functions by name. */
  readonly #calledByName = new Set<ClassFamily | LoadedFile>();
  /** The run's Python fails on an annotation such as `int | None`. */
  readonly #lacksUnions: boolean;
  /** The project imports a library that may read the docstring of what it is given, or look for any method on it. */
  readonly #usesUnknownLibrary: boolean;
  #ranTests = false;
  #loadsByName = false;

  constructor(files: LoadedFile[], { command, pythonVersion = "" }: Circumstances) {
    this.#lacksUnions = pythonVersion.startsWith("3.9.");
    this.#modules = new Modules(files.map(({ path }) => path));
    this.#layouts = new Map(files.map(({ path, layout }) => [path, layout]));
    this.#families = familiesOf(
      files.map(({ path, layout }) => ({ path, classes: layout.classes })),
      (path, base) => this.#resolve(path, base).length > 0,
    );
    this.#usesUnknownLibrary = files.some(({ path, layout }) =>
      layout.imports.some((it) => this.#isUnknownLibrary(path, it))
    );
    const words = new UsesBuilder();
    for (const word of command.flatMap((argument) => argument.split(/\s+/))) words.addString(word);
    this.#addUses("", words.build());
    for (const file of files) this.#addExecuted(file);
    for (const file of files) this.#noteCallsByName(file);
    // A definition that is needed can name others in its signature or as its base.
    let countBefore;
    do {
      countBefore = this.#needed.size;
      for (const file of files) this.#addNeeded(file);
    } while (this.#needed.size > countBefore);
    this.#passOriginalNames(files);
  }

  /** Whether the code that ran may read any docstring or help text. */
  get readsProse(): boolean {
    return this.#reflects.has("prose");
  }

  /**
   * The definitions that the run's code did not need, but that a library may have found by a name in a data file or a
   * variable. A function shows such use by running, unless it is only loaded, as from a pickle. A Python class does not:
   * its attributes are read with no code of its own. A definition that is added later cannot have been found.
   */
  namesFoundUnseen({ path, layout }: LoadedFile): string[] {
    const classes = familyOf(path) === "python" ? layout.classes.map(({ name }) => name) : [];
    const spare = layout.definitions.filter((it) => it.owner === undefined && !this.#needed.has(it));
    return [...new Set(spare.map(({ name }) => name))].filter((name) => this.#loadsByName || classes.includes(name));
  }

  /** A hash of all that the run needed of a file's top level. */
  hashOf({ layout }: LoadedFile): string {
    const needed = layout.definitions.filter((definition) => this.#needed.has(definition));
    const isRead = (scope: string): boolean => (scope || "__doc__").split(".").some((name) => this.#passed.has(name));
    return Digest.of(
      layout.statements.hash,
      JSON.stringify(needed.map(({ owner, position, hash }) => [owner !== undefined, position, hash])),
      JSON.stringify(Object.entries(layout.docstrings).filter(([scope]) => isRead(scope))),
    );
  }

  #resolve(path: string, { module, members }: Reference): { path: string; names: string[] }[] {
    return this.#modules.resolve(path, module, members);
  }

  #isUnknownLibrary(path: string, reference: Reference): boolean {
    const { module } = reference;
    if (module.startsWith(".") || isPlainLibrary(module) || this.#resolve(path, reference).length > 0) return false;
    return familyOf(path) === "python" || !isBuiltin(module);
  }

  #addUses(path: string, uses: Uses): void {
    for (const name of uses.names) this.#names.add(name);
    for (const name of uses.passed) {
      if (this.#usesUnknownLibrary || name === "__doc__") this.#passed.add(name);
    }
    for (const reflection of uses.reflects) this.#reflects.add(reflection);
    this.#loadsByName ||= uses.loadsByName ?? false;
    if (uses.values.some((value) => this.#mayBeModule(path, value))) this.#reflects.add("modules");
    if (uses.searched.some((it) => this.#resolve(path, it).length > 0)) this.#reflects.add("methods");
  }

  /** Follows a name through the files that import it and pass it on, as a package's `__init__.py` does. */
  #mayBeModule(path: string, value: Reference, visited = new Set<object>()): boolean {
    const targets = this.#resolve(path, value);
    // A script's specifier may be an alias for one of the project's files, such as `#utils` or `@lib/utils`.
    if (targets.length === 0) {
      return familyOf(path) !== "python" && value.members.length === 0 && !isBuiltin(value.module);
    }
    for (const { path, names: [first, ...rest] } of targets) {
      // With no name left to look up, the value is the file itself.
      if (first === undefined) return true;
      for (const imported of this.#layouts.get(path)!.imports) {
        const mayBindFirst = imported.local === first || imported.local === "*";
        if (!mayBindFirst || visited.has(imported)) continue;
        visited.add(imported);
        const members = imported.local === "*" ? [first, ...rest] : [...imported.members, ...rest];
        if (this.#mayBeModule(path, { module: imported.module, members }, visited)) return true;
      }
    }
    return false;
  }

  /** What is passed on under an alias, as after `from tools import search as find`, is passed on all the same. */
  #passOriginalNames(files: LoadedFile[]): void {
    const byAlias = Map.groupBy(files.flatMap(({ layout }) => layout.imports), ({ local }) => local);
    for (const name of this.#passed) {
      const originals = (byAlias.get(name) ?? []).flatMap(({ members }) => members);
      for (const original of originals) this.#passed.add(original);
    }
  }

  #addExecuted({ path, layout, ran }: LoadedFile): void {
    this.#addUses(path, layout.statements.uses);
    for (const name of ran) {
      if (!Object.hasOwn(layout.bodies, name)) continue;
      const body = layout.bodies[name]!;
      this.#addUses(path, body.uses);
      if (body.definition === undefined) continue;
      const definition = layout.definitions[body.definition]!;
      this.#executed.add(definition);
      const ownClass = classOf(definition, layout);
      if (ownClass) this.#executed.add(ownClass);
    }
  }

  /** Looks for functions that ran although no code names them. */
  #noteCallsByName(file: LoadedFile): void {
    for (const definition of file.layout.definitions) {
      if (!this.#executed.has(definition)) continue;
      const { name, owner } = definition;
      this.#ranTests ||= TEST_NAME.test(name) && !this.#names.has(name);
      // A decorator explains a function's call by itself. A method is found through its object all the same.
      if (!definition.isInert && owner === undefined) continue;
      const family = this.#families.get(classOf(definition, file.layout)?.name ?? "");
      const isExplained = this.#names.has(name) || LANGUAGE_HOOK.test(name) || family?.inherited.has(name) ||
        this.#isClass(definition);
      if (!isExplained) this.#calledByName.add(family ?? file);
    }
  }

  /** The methods of a class can run though only a subclass is named. */
  #isClass({ name, owner }: Definition): boolean {
    return owner === undefined && this.#families.has(name) && !TEST_NAME.test(name);
  }

  #addNeeded(file: LoadedFile): void {
    for (const definition of file.layout.definitions) {
      if (this.#needed.has(definition) || !this.#isNeeded(definition, file)) continue;
      this.#needed.add(definition);
      this.#addUses(file.path, definition.uses);
      // Another definition with the same name could shadow or override it.
      this.#names.add(definition.name);
    }
  }

  #isNeeded(definition: Definition, file: LoadedFile): boolean {
    const { name, isExported } = definition;
    const { layout } = file;
    if (this.#executed.has(definition) || !this.#isInert(definition)) return true;
    const isNamed = this.#names.has(name) || LANGUAGE_HOOK.test(name) || (this.#ranTests && TEST_NAME.test(name));
    const ownClass = classOf(definition, layout);
    if (ownClass) return this.#needed.has(ownClass) && (isNamed || this.#mayBeCalledUnnamed(name, ownClass));
    if (isNamed || file.foundUnseen?.includes(name) || this.#reflects.has("locals")) return true;
    if (isExported && (file.isExposed || this.#calledByName.has(file) || this.#reflects.has("modules"))) return true;
    const family = this.#families.get(name);
    if (!family) return false;
    const methods = layout.definitions.filter((other) => classOf(other, layout) === definition);
    return !methods.every((method) => this.#isInert(method)) || family.seesSubclasses ||
      this.#names.has("__subclasses__");
  }

  #isInert({ isInert, needsPython310 }: Definition): boolean {
    return isInert && !(needsPython310 && this.#lacksUnions);
  }

  #mayBeCalledUnnamed(method: string, ownClass: Definition): boolean {
    const family = this.#families.get(ownClass.name);
    if (!family || family.isOpen || this.#calledByName.has(family)) return true;
    if (this.#usesUnknownLibrary || this.#reflects.has("methods")) return true;
    return family.inherited.has(method) || isProtocolMethod(method);
  }
}

// Which definitions a run needed. One that it did not need can be added, changed or removed with no effect on it.
// The answer follows from the code that ran, so it is worked out alike when a run is recorded and when it is judged.

import { Digest } from "../digest.ts";
import { Modules } from "../graph/modules.ts";
import { familyOf } from "../language.ts";
import { familiesOf, type Family } from "./class_families.ts";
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
      for (const landing of modules.resolve(path, module, members)) imported.add(landing.path);
    }
  }
  return imported;
}

export class Usage {
  readonly #modules: Modules;
  readonly #layouts: Map<string, Layout>;
  readonly #families: Map<string, Family>;
  readonly #needed = new Set<Definition>();
  /** Definitions that hold a function which ran. */
  readonly #executed = new Set<Definition>();
  readonly #names = new Set<string>();
  readonly #passed = new Set<string>();
  readonly #reflects = new Set<Reflection>();
  /** Families and files in which something ran that no code names, so a library calls their functions by name. */
  readonly #calledByName = new Set<Family | LoadedFile>();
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
    for (let known = -1; known < this.#needed.size;) {
      known = this.#needed.size;
      for (const file of files) this.#addNeeded(file);
    }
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
    for (const name of uses.passed) if (this.#usesUnknownLibrary || name === "__doc__") this.#passed.add(name);
    for (const reflection of uses.reflects) this.#reflects.add(reflection);
    this.#loadsByName ||= uses.loadsByName ?? false;
    if (uses.values.some((value) => this.#mayBeModule(path, value))) this.#reflects.add("modules");
    if (uses.searched.some((it) => this.#resolve(path, it).length > 0)) this.#reflects.add("methods");
  }

  /** Follows a name through the files that import it and pass it on, as a package's `__init__.py` does. */
  #mayBeModule(path: string, value: Reference, visited = new Set<object>()): boolean {
    const landings = this.#resolve(path, value);
    // A script's specifier may be an alias for one of the project's files, such as `#utils` or `@lib/utils`.
    if (landings.length === 0) {
      return familyOf(path) !== "python" && value.members.length === 0 && !isBuiltin(value.module);
    }
    return landings.some(({ path, names: [first, ...rest] }) =>
      first === undefined || this.#layouts.get(path)!.imports.some((it) => {
        if (it.local !== first && it.local !== "*" || visited.has(it)) return false;
        visited.add(it);
        const members = it.local === "*" ? [first, ...rest] : [...it.members, ...rest];
        return this.#mayBeModule(path, { module: it.module, members }, visited);
      })
    );
  }

  /** What is passed on under an alias, as after `from tools import search as find`, is passed on all the same. */
  #passOriginalNames(files: LoadedFile[]): void {
    const byAlias = Map.groupBy(files.flatMap(({ layout }) => layout.imports), ({ local }) => local);
    for (const name of this.#passed) {
      for (const { members } of byAlias.get(name) ?? []) for (const original of members) this.#passed.add(original);
    }
  }

  #addExecuted({ path, layout, ran }: LoadedFile): void {
    this.#addUses(path, layout.statements.uses);
    for (const name of ran) {
      if (!Object.hasOwn(layout.bodies, name)) continue;
      const body = layout.bodies[name]!;
      this.#addUses(path, body.uses);
      const definition = layout.definitions[body.definition ?? -1];
      if (definition) this.#executed.add(definition).add(layout.definitions[definition.owner ?? -1] ?? definition);
    }
  }

  #noteCallsByName(file: LoadedFile): void {
    const { definitions } = file.layout;
    for (const definition of definitions) {
      if (!this.#executed.has(definition)) continue;
      const { name, owner } = definition;
      this.#ranTests ||= TEST_NAME.test(name) && !this.#names.has(name);
      // A decorator explains a function's call by itself. A method is found through its object all the same.
      if (!definition.isInert && owner === undefined) continue;
      const family = this.#families.get(definitions[owner ?? -1]?.name ?? "");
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
      // A namesake could shadow or override it.
      this.#names.add(definition.name);
    }
  }

  #isNeeded(definition: Definition, file: LoadedFile): boolean {
    const { name, owner, isExported } = definition;
    const { definitions } = file.layout;
    if (this.#executed.has(definition) || !this.#isInert(definition)) return true;
    const isNamed = this.#names.has(name) || LANGUAGE_HOOK.test(name) || this.#ranTests && TEST_NAME.test(name);
    if (owner !== undefined) {
      const ownClass = definitions[owner]!;
      return this.#needed.has(ownClass) && (isNamed || this.#mayBeCalledUnnamed(name, ownClass));
    }
    if (isNamed || file.foundUnseen?.includes(name) || this.#reflects.has("locals")) return true;
    if (isExported && (file.isExposed || this.#calledByName.has(file) || this.#reflects.has("modules"))) return true;
    const family = this.#families.get(name);
    if (!family) return false;
    const hasLiveMethod = definitions.some((it) => definitions[it.owner ?? -1] === definition && !this.#isInert(it));
    return hasLiveMethod || family.seesSubclasses || this.#names.has("__subclasses__");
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

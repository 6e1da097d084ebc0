import { Modules } from "./modules.ts";
import type { Import, Outline } from "./outline.ts";

/** A function, class or top-level variable, or a file's top level. */
export interface Definition {
  path: string;
  name: string;
}

/** `from` calls, extends, or passes on `to`, on `line` of its own file. */
export interface Use {
  from: Definition;
  to: Definition;
  line: number;
  /** Matched by a method's name alone, because the object's class is unknown. */
  inferred: boolean;
}

interface File {
  outline: Outline;
  lines: Map<string, number>;
  bindings: Map<string | undefined, Import[]>;
}

/** Methods that using their class calls without naming them. */
const IMPLICIT_METHOD = /\.(__\w+__|constructor|forward)$/;

/** Who imports and who uses what. It reads source only, so it can miss what `getattr` or a framework calls. */
export class CodeGraph {
  readonly #files = new Map<string, File>();
  readonly #modules: Modules;
  readonly #imports = new Map<string, Set<string>>();

  constructor(readonly outlines: Map<string, Outline>) {
    this.#modules = new Modules(outlines.keys());
    for (const [path, outline] of outlines) {
      const bindings = Map.groupBy(outline.imports, ({ local }) => local);
      this.#files.set(path, { outline, lines: new Map(outline.definitions), bindings });
      const landings = outline.imports.flatMap(({ module, member }) =>
        this.#modules.resolve(path, module, member ? [member] : [])
      );
      this.#imports.set(path, new Set(landings.map((landing) => landing.path).filter((other) => other !== path)));
    }
  }

  /** The files that import this one, nearest first, each with the number of imports between them. */
  importersOf(path: string): Map<string, number> {
    const pairs = [...this.#imports].flatMap(([importer, paths]) => Array.from(paths, (path) => ({ importer, path })));
    const byImported = Map.groupBy(pairs, (pair) => pair.path);
    const depths = new Map([[path, 0]]);
    for (const [imported, depth] of depths) {
      for (const { importer } of byImported.get(imported) ?? []) {
        if (!depths.has(importer)) depths.set(importer, depth + 1);
      }
    }
    depths.delete(path);
    return depths;
  }

  /** What the code in one file uses, in the repository. */
  usesIn(path: string): Use[] {
    const file = this.#files.get(path);
    const uses: Use[] = [];
    let methods: Map<string, Definition[]> | undefined;
    for (const [user, dotted, line] of file?.outline.references ?? []) {
      const from = { path, name: user };
      const names = dotted.split(".");
      const to = names[0] === "" ? undefined : this.#fromScope(path, user, names);
      if (to) uses.push({ from, to, line, inferred: false });
      const isOnObject = names[0] === "" || /^(self|cls|this)$/.test(names[0]!) || to !== undefined;
      if (names.length === 1 || !isOnObject || lastName(to?.name ?? "") === names.at(-1)) continue;
      methods ??= this.#methodsKnownTo(path);
      for (const method of methods.get(names.at(-1)!) ?? []) uses.push({ from, to: method, line, inferred: true });
    }
    for (const [name, line] of file?.lines ?? []) {
      if (!IMPLICIT_METHOD.test(name)) continue;
      uses.push({ from: { path, name: outerName(name) }, to: { path, name }, line, inferred: false });
    }
    return uses;
  }

  #fromScope(path: string, user: string, names: string[]): Definition | undefined {
    const isOwn = /^(self|cls|this)$/.test(names[0]!);
    if (isOwn && names.length === 1) return undefined;
    const prefersOuter = !isOwn && this.#files.get(path)!.lines.has(names[0]!);
    for (let scope = user; scope !== ""; scope = outerName(scope)) {
      // A bare name in a method never means a sibling method, so the file's own definition wins over the class's.
      if (prefersOuter && scope !== user) break;
      const found = this.#defined(path, isOwn ? names.slice(1, 2) : names, `${scope}.`);
      if (found && (isOwn || scope === user || !this.#files.get(path)!.bindings.has(names[0]))) return found;
    }
    return isOwn ? undefined : this.#fromTop(path, names, new Set());
  }

  /** Follows imports and re-exports to the definition. */
  #fromTop(path: string, names: string[], seen: Set<string>): Definition | undefined {
    const key = `${path}\0${names[0]}`;
    if (seen.has(key)) return undefined;
    seen.add(key);
    const { bindings } = this.#files.get(path)!;
    const through = ({ module, member, local }: Import) => {
      const rest = local === "*" ? names : [...member ? [member] : [], ...names.slice(1)];
      for (const landing of this.#modules.resolve(path, module, rest)) {
        const found = this.#fromTop(landing.path, landing.names.length > 0 ? landing.names : ["default"], seen);
        if (found) return found;
      }
    };
    const first = (imports: Import[] = []) => imports.values().map(through).find((found) => found !== undefined);
    return first(bindings.get(names[0])) ?? this.#defined(path, names, "") ??
      this.#defined(path, names, "module.exports.") ??
      (names[0] === "default" ? this.#defined(path, ["module.exports", ...names.slice(1)], "") : undefined) ??
      first(bindings.get("*"));
  }

  /** The longest start of a dotted name that the file defines. */
  #defined(path: string, names: string[], prefix: string): Definition | undefined {
    for (let count = names.length; count > 0; count--) {
      const name = prefix + names.slice(0, count).join(".");
      if (this.#files.get(path)!.lines.has(name)) return { path, name };
    }
  }

  /** Only in the file itself and where its imports lead: a like-named method in an unrelated file is no guess to make. */
  #methodsKnownTo(path: string): Map<string, Definition[]> {
    const imported = this.#files.get(path)!.bindings.keys().map((local) =>
      local && this.#fromTop(path, [local], new Set())
    );
    const paths = new Set([
      path,
      ...this.#imports.get(path)!,
      ...imported.flatMap((found) => found ? [found.path] : []),
    ]);
    const methods = [...paths].flatMap((path) =>
      this.#files.get(path)!.outline.definitions.filter(([name]) => name.includes(".")).map(([name]) => ({
        path,
        name,
      }))
    );
    return Map.groupBy(methods, ({ name }) => lastName(name));
  }
}

export function lastName(qualified: string): string {
  return qualified.slice(qualified.lastIndexOf(".") + 1);
}

function outerName(qualified: string): string {
  return qualified.slice(0, Math.max(0, qualified.lastIndexOf(".")));
}

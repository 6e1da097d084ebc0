import type { Import } from "../names.ts";
import { Modules } from "./modules.ts";
import type { Outline, Reference } from "./outline.ts";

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

type Mention = { path: string; reference: Reference };

/** What the mentions of one word refer to. */
interface Meanings {
  /** By the key of the definition. */
  certain: Map<string, Mention[]>;
  /** Where the word is a method of an object whose class is unknown. */
  onObjects: Mention[];
}

interface File {
  /** The line of each definition, by its qualified name. */
  lines: Map<string, number>;
  /** The imports, by the name that they bind. */
  bindings: Map<string | undefined, Import[]>;
}

/** Methods that using their class calls without naming them. */
const IMPLICIT_METHOD = /\.(__\w+__|constructor|forward)$/;
const OWN_OBJECT = /^(self|cls|this)$/;

/**
 * Who imports and who uses what. It reads source only, so it can miss what `getattr` or a framework calls.
 * A name is resolved only when asked about, since one question touches little of a large repository.
 */
export class CodeGraph {
  readonly #modules: Modules;
  readonly #files = new Map<string, File>();
  /** For each word, the references that contain it. */
  readonly #mentions = new Map<string, Mention[]>();
  /** For each name, the other names under which some file imports or exports it. */
  readonly #aliases = new Map<string, Set<string>>();
  readonly #imports = new Map<string, Set<string>>();
  readonly #meanings = new Map<string, Meanings>();
  readonly #exported = new Map<string, Definition | undefined>();
  readonly #known = new Map<string, Set<string>>();

  constructor(readonly outlines: Map<string, Outline>) {
    this.#modules = new Modules(outlines.keys());
    this.#aliases.set("exports", new Set(["default"]));
    for (const [path, { imports, references }] of outlines) {
      for (const { member = "default", local } of imports) {
        if (local && local !== member) this.#aliases.getOrInsertComputed(member, () => new Set()).add(local);
      }
      for (const reference of references) {
        const mention = { path, reference };
        for (const word of reference[1].split(".")) this.#mentions.getOrInsertComputed(word, () => []).push(mention);
      }
    }
  }

  /** The files that import this one, nearest first, each with the number of imports between them. */
  importersOf(path: string): Map<string, number> {
    const pairs = [...this.outlines.keys()].flatMap((importer) =>
      Array.from(this.importsOf(importer), (imported) => ({ importer, imported }))
    );
    const byImported = Map.groupBy(pairs, ({ imported }) => imported);
    const depths = new Map([[path, 0]]);
    for (const [imported, depth] of depths) {
      for (const { importer } of byImported.get(imported) ?? []) {
        if (!depths.has(importer)) depths.set(importer, depth + 1);
      }
    }
    depths.delete(path);
    return depths;
  }

  usesOf(to: Definition): Use[] {
    const line = this.outlines.has(to.path) ? this.#file(to.path).lines.get(to.name) : undefined;
    if (line === undefined) return [];
    const uses: Use[] = [];
    if (IMPLICIT_METHOD.test(to.name)) {
      uses.push({ from: { ...to, name: outerName(to.name) }, to, line, inferred: false });
    }
    const words = new Set([lastName(to.name)]);
    for (const word of words) {
      this.#aliases.get(word)?.forEach((alias) => words.add(alias));
      const { certain, onObjects } = this.#resolve(word);
      const guessed = to.name.endsWith(`.${word}`)
        ? onObjects.filter(({ path }) => this.#filesKnownTo(path).has(to.path))
        : [];
      const useAt = ({ path, reference: [name, , line] }: Mention, inferred: boolean): Use => (
        { from: { path, name }, to, line, inferred }
      );
      for (const mention of certain.get(keyOf(to)) ?? []) uses.push(useAt(mention, false));
      for (const mention of guessed) uses.push(useAt(mention, true));
    }
    return uses;
  }

  #resolve(word: string): Meanings {
    return this.#meanings.getOrInsertComputed(word, () => {
      const meanings: Meanings = { certain: new Map(), onObjects: [] };
      for (const mention of this.#mentions.get(word) ?? []) {
        const [user, dotted] = mention.reference;
        const found = this.#fromScope(mention.path, user, dotted.split("."));
        if (found) meanings.certain.getOrInsert(keyOf(found), []).push(mention);
        const isOnObject = found ? lastName(found.name) !== word : /^(self|cls|this)?\./.test(dotted);
        if (isOnObject && dotted.endsWith(`.${word}`)) meanings.onObjects.push(mention);
      }
      return meanings;
    });
  }

  #file(path: string): File {
    return this.#files.getOrInsertComputed(path, () => {
      const { definitions, imports } = this.outlines.get(path)!;
      return { lines: new Map(definitions), bindings: Map.groupBy(imports, ({ local }) => local) };
    });
  }

  /** The files that this one imports directly. */
  importsOf(path: string): Set<string> {
    return this.#imports.getOrInsertComputed(path, () => {
      const targets = (this.outlines.get(path)?.imports ?? [])
        .flatMap(({ module, member }) => this.#modules.resolve(path, module, member ? [member] : []));
      return new Set(targets.map((target) => target.path));
    });
  }

  /** The definition that a dotted name refers to when `user` mentions it, searching from the innermost scope. */
  #fromScope(path: string, user: string, names: string[]): Definition | undefined {
    const isOwn = OWN_OBJECT.test(names[0]!);
    if (names[0] === "" || (isOwn && names.length === 1)) return undefined;
    const prefersOuter = !isOwn && this.#file(path).lines.has(names[0]!);
    for (let scope = user; scope !== ""; scope = outerName(scope)) {
      // A bare name in a method never means a sibling method, so the file's own definition wins over the class's.
      if (prefersOuter && scope !== user) break;
      const found = this.#defined(path, isOwn ? names.slice(1, 2) : names, `${scope}.`);
      if (found && (isOwn || scope === user || !this.#file(path).bindings.has(names[0]))) return found;
    }
    return isOwn ? undefined : this.#fromTop(path, names);
  }

  /** Follows imports and re-exports to the definition. `seen` is set from the first import on, and stops cycles. */
  #fromTop(path: string, names: string[], seen?: Set<string>): Definition | undefined {
    if (seen) {
      const key = `${path}\0${names[0]}`;
      if (seen.has(key)) return undefined;
      seen.add(key);
    }
    const { bindings } = this.#file(path);
    return this.#throughImports(path, bindings.get(names[0]), names, seen) ??
      this.#defined(path, names, "") ??
      this.#exportedByCommonJs(path, names) ??
      this.#throughImports(path, bindings.get("*"), names, seen);
  }

  /** A member of `module.exports`, which is itself the default export. */
  #exportedByCommonJs(path: string, names: string[]): Definition | undefined {
    const member = this.#defined(path, names, "module.exports.");
    if (member || names[0] !== "default") return member;
    return this.#defined(path, ["module.exports", ...names.slice(1)], "");
  }

  /** The first definition that one of these imports of the file leads to. */
  #throughImports(
    path: string,
    imports: Import[] | undefined,
    names: string[],
    seen: Set<string> | undefined,
  ): Definition | undefined {
    for (const { module, member, local } of imports ?? []) {
      const imported = member ? [member] : [];
      const rest = local === "*" ? names : [...imported, ...names.slice(1)];
      for (const target of this.#modules.resolve(path, module, rest)) {
        const wanted = target.names.length > 0 ? target.names : ["default"];
        const found = seen ? this.#fromTop(target.path, wanted, seen) : this.#exportedBy(target.path, wanted);
        if (found) return found;
      }
    }
  }

  /** Remembered, because many files ask a package for the same name, and its re-exports may be hundreds. */
  #exportedBy(path: string, names: string[]): Definition | undefined {
    return this.#exported.getOrInsertComputed(
      `${path}\0${names.join(".")}`,
      () => this.#fromTop(path, names, new Set()),
    );
  }

  /** The longest start of a dotted name that the file defines. */
  #defined(path: string, names: string[], prefix: string): Definition | undefined {
    for (let count = names.length; count > 0; count--) {
      const name = prefix + names.slice(0, count).join(".");
      if (this.#file(path).lines.has(name)) return { path, name };
    }
  }

  /** A guess at a method goes only where the file's imports lead. */
  #filesKnownTo(path: string): Set<string> {
    return this.#known.getOrInsertComputed(path, () => {
      const locals = [...this.#file(path).bindings.keys()].filter((local): local is string => Boolean(local));
      const origins = locals.flatMap((local) => this.#fromTop(path, [local])?.path ?? []);
      return new Set([path, ...this.importsOf(path), ...origins]);
    });
  }
}

export function keyOf({ path, name }: Definition): string {
  return `${path}\0${name}`;
}

function lastName(qualified: string): string {
  return qualified.slice(qualified.lastIndexOf(".") + 1);
}

function outerName(qualified: string): string {
  return qualified.slice(0, Math.max(0, qualified.lastIndexOf(".")));
}

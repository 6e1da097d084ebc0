import type { FunctionSite, Piece } from "./dialect.ts";
import { DIALECTS } from "./dialects.ts";
import { Digest } from "./digest.ts";
import type { Syntax, SyntaxNode } from "./syntax.ts";
import type { Hashes, Source, Unit } from "./units.ts";
import { buildLayout, type NamedBodies } from "./usage/build_layout.ts";

/** Hashes the canonical form of one unit twice: with and without the values of its literal constants. */
class UnitDigest {
  readonly #exact = new Digest();
  readonly #shape = new Digest();

  add(text: string, shape = text): void {
    this.#exact.add(text);
    this.#shape.add(shape);
  }

  hashes(): Hashes {
    return { hash: this.#exact.hash(), shape: this.#shape.hash() };
  }
}

/** Splits a parsed file into function bodies, docstrings and the rest, and hashes each. */
export function hashUnits(syntax: Syntax): Source {
  const dialect = DIALECTS[syntax.family];
  const functions: Unit[] = [];
  const docstrings = new UnitDigest();
  const timesNamed = new Map<string, number>();
  const sitesByBody = new Map<SyntaxNode, FunctionSite>();
  const namedBodies: NamedBodies = new Map();

  function addPiece(piece: Piece, into: UnitDigest, scope: string): void {
    if (typeof piece === "string") return into.add(piece);
    if ("literal" in piece) return into.add(`=${piece.literal}`, "=");
    if ("docstring" in piece) return docstrings.add(`${scope} ${piece.docstring}`);
    // A function's signature and traits count with the code around it. Its body starts a unit of its own.
    const owner = sitesByBody.get(piece);
    if (owner) {
      sitesByBody.delete(piece);
      into.add(`body ${owner.traits}`);
      return addFunction(owner, scope);
    }
    const site = dialect.functionAt(piece, syntax);
    if (site) sitesByBody.set(site.body, site);
    const name = dialect.scopeName(piece, syntax);
    for (const inner of dialect.canonical(piece, syntax)) addPiece(inner, into, name ? `${scope}${name}.` : scope);
  }

  function addFunction(site: FunctionSite, scope: string): void {
    const count = (timesNamed.get(scope + site.name) ?? 0) + 1;
    timesNamed.set(scope + site.name, count);
    const name = scope + site.name + (count > 1 ? `#${count}` : "");
    namedBodies.set(site.body, { name, site });
    const { start, end } = site.whole;
    // The functions inside this one are finished first, but belong after it.
    const position = functions.length;
    const body = new UnitDigest();
    addPiece(site.body, body, `${name}.`);
    const unit = { name, ...body.hashes(), line: syntax.lineAt(start), endLine: syntax.lineAt(end - 1), start, end };
    functions.splice(position, 0, unit);
  }

  const rest = new UnitDigest();
  for (const pragma of dialect.pragmas(syntax)) rest.add(pragma);
  addPiece(syntax.root, rest, "");
  const restHashes = rest.hashes();
  return {
    rest: restHashes,
    docstrings: docstrings.hashes().hash,
    functions,
    directives: dialect.directives?.(syntax) ?? {},
    shipsCode: dialect.shipsCode(syntax),
    oldestVersion: dialect.oldestVersion(syntax),
    needsTranspiler: dialect.needsTranspiler?.(syntax) ?? false,
    optionalSyntax: dialect.optionalSyntax?.(syntax) ?? [],
    hasCompileWarning: dialect.hasCompileWarning?.(syntax) ?? false,
    layout: buildLayout(syntax, dialect, namedBodies, restHashes.hash),
  };
}

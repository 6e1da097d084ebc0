import type { Dialect, FunctionSite, Piece } from "../dialect.ts";
import { Digest } from "../digest.ts";
import type { Syntax, SyntaxNode } from "../syntax.ts";
import type { Body, Definition, Layout } from "./layout.ts";
import { type DefinitionSite, UsesBuilder } from "./rules.ts";

/** A function that is a unit, found by its body. */
export type NamedBodies = Map<SyntaxNode, { name: string; site: FunctionSite }>;

/** Where a piece of the file is hashed, and what holds it. */
interface Place {
  digest: Digest;
  /** The dotted name of the enclosing class or function. */
  scope: string;
  definition?: number;
}

/** The hash and the uses of one part of the file, while they are being gathered. */
type Draft = { digest: Digest; uses: UsesBuilder };
type DefinitionDraft = Draft & Pick<Definition, "position" | "owner"> & { site: DefinitionSite };

/** Splits a parsed file into its definitions, its function bodies, its docstrings and its other statements. */
export function buildLayout(syntax: Syntax, dialect: Dialect, namedBodies: NamedBodies, restHash: string): Layout {
  const rules = dialect.usageRules(syntax);
  const definitions: DefinitionDraft[] = [];
  const bodies = new Map<string, Draft & Pick<Body, "definition">>();
  const docstrings = new Map<string, Digest>();
  /** For each node that starts a definition, a body or prose, where the uses below it go. */
  const usesBelow = new Map<SyntaxNode, UsesBuilder>();
  /** Marks a node below which no name counts as a use. */
  const unused = new UsesBuilder();

  function addPiece(piece: Piece, place: Place): void {
    if (typeof piece === "string") return place.digest.add(piece);
    if ("literal" in piece) return place.digest.add(`=${piece.literal}`);
    if ("docstring" in piece) return place.digest.add(piece.docstring);
    const inner = placeWithin(piece, place);
    if (!inner) return;
    const name = dialect.scopeName(piece, syntax);
    const scoped = name ? { ...inner, scope: qualified(inner.scope, name) } : inner;
    for (const part of dialect.canonical(piece, syntax)) addPiece(part, scoped);
  }

  /** Undefined for filler, which is not hashed. */
  function placeWithin(node: SyntaxNode, place: Place): Place | undefined {
    const body = namedBodies.get(node);
    if (body) {
      place.digest.add(`body ${body.site.codeTraits}`);
      const entry = { digest: new Digest(), uses: new UsesBuilder(), definition: place.definition };
      bodies.set(body.name, entry);
      usesBelow.set(node, entry.uses);
      return { ...place, digest: entry.digest, scope: body.name };
    }
    const prose = rules.proseAt(node);
    if (prose) usesBelow.set(node, unused);
    if (prose === "filler") return undefined;
    if (prose) return { ...place, digest: docstrings.getOrInsertComputed(place.scope, () => new Digest()) };
    const site = rules.definitionAt(node);
    if (!site) return place;
    const entry = { site, digest: new Digest(), uses: new UsesBuilder() };
    definitions.push({ ...entry, position: place.digest.pieces, owner: place.definition });
    usesBelow.set(node, entry.uses).set(site.label, unused);
    return { ...place, digest: entry.digest, definition: definitions.length - 1 };
  }

  // A separate walk, because the canonical form takes some nodes as plain text and never visits their children.
  function collectUses(node: SyntaxNode, around: UsesBuilder): void {
    const uses = usesBelow.get(node) ?? around;
    if (uses === unused) return;
    rules.noteUses(node, uses);
    for (const child of node.children) collectUses(child, uses);
  }

  const statements = { digest: new Digest(), uses: new UsesBuilder() };
  for (const pragma of dialect.pragmas(syntax)) statements.digest.add(pragma);
  addPiece(syntax.root, { digest: statements.digest, scope: "" });
  collectUses(syntax.root, statements.uses);

  const docstringHashes = Object.fromEntries(docstrings.entries().map(([scope, digest]) => [scope, digest.hash()]));
  return {
    hash: Digest.of(restHash, JSON.stringify(docstringHashes)),
    statements: { hash: statements.digest.hash(), uses: statements.uses.build() },
    definitions: withRepeatedNamesNotInert(definitions.map(finishDefinition)),
    bodies: Object.fromEntries(
      bodies.entries().map(([name, { digest, uses, definition }]): [string, Body] => {
        return [name, { hash: digest.hash(), uses: uses.build(), definition }];
      }),
    ),
    docstrings: docstringHashes,
    classes: syntax.nodes.flatMap((node) => rules.classAt(node) ?? []),
    imports: syntax.nodes.flatMap((node) => dialect.names.importsAt(node, syntax))
      .map(({ module, member, local }) => ({ module, members: member ? [member] : [], local })),
  };
}

function qualified(scope: string, name: string): string {
  return scope ? `${scope}.${name}` : name;
}

function finishDefinition({ site, digest, uses, position, owner }: DefinitionDraft): Definition {
  const { label: _label, ...facts } = site;
  return { ...facts, position, owner, hash: digest.hash(), uses: uses.build() };
}

/** In JavaScript, declaring one name twice is an error even if nothing uses it. */
function withRepeatedNamesNotInert(definitions: Definition[]): Definition[] {
  const keyOf = ({ owner, name, isListing }: Definition): string => `${owner} ${name} ${isListing}`;
  const byName = Map.groupBy(definitions, keyOf);
  const isRepeated = (definition: Definition): boolean => byName.get(keyOf(definition))!.length > 1;
  return definitions.map((definition) => isRepeated(definition) ? { ...definition, isInert: false } : definition);
}

import type { Names } from "./names.ts";
import { field, type Syntax, type SyntaxNode } from "./syntax.ts";
import type { Reference } from "./usage/layout.ts";

/** What each name that a file imports refers to. */
export class Bindings {
  readonly #imported = new Map<string, Reference>();
  /** The modules of which every name is imported. */
  readonly starred: string[] = [];
  readonly #modules = new Set<string>();

  constructor(private readonly syntax: Syntax, private readonly names: Names) {
    for (const { module, local, member } of syntax.nodes.flatMap((node) => names.importsAt(node, syntax))) {
      if (module === "") continue;
      this.#modules.add(module);
      if (local === "*") this.starred.push(module);
      else if (local) this.#imported.set(local, { module, members: member ? [member] : [] });
    }
  }

  imports(module: string): boolean {
    return this.#modules.has(module);
  }

  /** What a name or a chain such as `nn.Module` refers to. The module is "" if its first name was not imported. */
  referenceOf(node: SyntaxNode | undefined): Reference | undefined {
    if (node?.type === "identifier") {
      const name = this.syntax.textOf(node);
      return this.#imported.get(name) ?? { module: "", members: [name] };
    }
    if (node?.type !== this.names.access.type) return undefined;
    const object = this.referenceOf(field(node, "object"));
    const member = this.syntax.textOf(field(node, this.names.access.member));
    return object && { module: object.module, members: [...object.members, member] };
  }

  /** As `referenceOf`, in one dotted text such as `torch.nn.Module`; "" for any other expression. */
  fullNameOf(node: SyntaxNode | undefined): string {
    const { module = "", members = [] } = this.referenceOf(node) ?? {};
    return [module, ...members].filter(Boolean).join(".");
  }

  /** The whole chain that starts at this name, if the name was imported. */
  importedChainAt(identifier: SyntaxNode): SyntaxNode | undefined {
    if (identifier.field === this.names.access.member || !this.#imported.has(this.syntax.textOf(identifier))) return;
    let chain = identifier;
    while (chain.field === "object" && chain.parent!.type === this.names.access.type) chain = chain.parent!;
    return chain;
  }
}

const known = new WeakMap<Syntax, Bindings>();

export function bindingsOf(syntax: Syntax, names: Names): Bindings {
  return known.getOrInsertComputed(syntax, () => new Bindings(syntax, names));
}

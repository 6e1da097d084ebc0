import { factsOf, type FieldFacts } from "../../lib/core/fields.ts";
import type { Shape } from "../../lib/core/operation.ts";

export const code = (text: string): string => `\`${text}\``;

export function page(title: string, ...blocks: (string | undefined)[]): string {
  const notices = ["<!-- deno-fmt-ignore-file -->", "<!-- Generated from the source by `deno task docs`. -->"];
  return `${[...notices, `# ${title}`, ...blocks].filter(Boolean).join("\n\n")}\n`;
}

/** Nothing at all for no rows. */
export function table(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [headings, headings.map(() => "---"), ...rows].map(line).join("\n");
}

/** A description as Markdown: outside code spans, `<topic>` and `*` would be read as markup. */
export function prose(text: string): string {
  return text.replace(/`[^`]*`|[<*]/g, (found) => found.length === 1 ? `\\${found}` : found);
}

export function meaningOf({ description, choices }: FieldFacts): string {
  return [prose(description), choices?.map(code).join(", ")].filter(Boolean).join(": ");
}

/** The fields of a JSON input. `fallback` has the descriptions that a tool leaves out to keep its listing small. */
export function fieldTable(shape: Shape, fallback: Shape = {}): string {
  return table(
    ["Field", "Type", "Meaning"],
    Object.entries(shape).map(([name, schema]) => {
      const facts = factsOf(schema);
      const description = facts.description || (fallback[name] ? factsOf(fallback[name]).description : "");
      const type = `${facts.type}${facts.isList ? " list" : ""}${facts.required ? ", required" : ""}`;
      return [code(name), type, meaningOf({ ...facts, description })];
    }),
  );
}

/** The link target that GitHub gives a heading. */
export function linkTo(heading: string): string {
  return `[${code(heading)}](#${heading.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")})`;
}

import { plainLines } from "../markdown/plain_text.ts";

const TITLE_CHARS = 80;
/** The title comes from the start of a body, so a long one is not parsed whole. */
const CHARS_PARSED = 4_000;

/** The first line of a Markdown body as it reads when rendered, without its marks. Empty if the body has no words. */
export function titleFromBody(body: string): string {
  const [firstLine = ""] = plainLines(body.trim().slice(0, CHARS_PARSED));
  const characters = [...firstLine];
  return characters.length > TITLE_CHARS ? `${characters.slice(0, TITLE_CHARS).join("")}…` : characters.join("");
}

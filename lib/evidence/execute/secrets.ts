import { MASK } from "./secrets/text.ts";
import { secretValues } from "./secrets/values.ts";
import { maskWords } from "./secrets/words.ts";

/** Every provider's key has this many characters in a row. Most commands have not, and need no patterns loaded. */
const MAY_HOLD_KEY = /[\w+=-]{20}/;

/**
 * The command as it may be published. It lacks the value of every variable that it sets, whatever looks like a secret,
 * and the value of any variable in `sources` that is named like one.
 */
export async function maskSecrets(command: readonly string[], ...sources: Record<string, string>[]): Promise<string[]> {
  // One secret may be the start of another.
  const secrets = sources.flatMap(secretValues).sort((a, b) => b.length - a.length);
  const withoutSecrets = (word: string): string =>
    secrets.reduce((text, secret) => text.replaceAll(secret, MASK), word);
  const words = maskWords(command.map(withoutSecrets));
  if (!words.some((word) => MAY_HOLD_KEY.test(word))) return words;
  const { maskKnownFormats } = await import("./secrets/known_formats.ts");
  return await Promise.all(words.map(maskKnownFormats));
}

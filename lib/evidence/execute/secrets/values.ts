// Secrets that are recognised by their value, which the caller's shell may have put anywhere in the command.

import { CONFIG_BYTES_MAX } from "../../../base/limits.ts";
import { textOrNothing } from "../../../store/files.ts";
import type { Snapshot } from "../../record/snapshot.ts";
import { isSecretName, namesSecret } from "./names.ts";

/** A shorter word or number, such as `test` or `1234`, would mask innocent arguments. */
const PLAIN_SECRET_LENGTH_MIN = 8;
const MIXED_SECRET_LENGTH_MIN = 5;

const ENV_FILE = /(^|\/)(\.env(\.[^/]*|rc)?|[^/]*\.env)$/;
const PASSWORD_IN_URL = /:\/\/[^\s:/@]*:([^\s/]+)@/;

/** The values of the variables that are named like secrets, and the passwords in any that holds an address. */
export function secretValues(variables: Record<string, string>): string[] {
  const values = Object.entries(variables).flatMap(([name, value]) => {
    const password = PASSWORD_IN_URL.exec(value)?.[1];
    const passwords = password ? [password, new URLSearchParams(`p=${password}`).get("p")!] : [];
    return isSecretName(name) ? [value, ...passwords] : passwords;
  });
  return values.filter(isDistinctive);
}

function isDistinctive(value: string): boolean {
  // Masking the placeholder `password` would hide the option `--password`, by which a real one is found.
  if (/^[a-z]+$/.test(value) && namesSecret(value)) return false;
  const isMixed = /[a-z]/i.test(value) && /[^a-z]/i.test(value);
  return value.length >= (isMixed ? MIXED_SECRET_LENGTH_MIN : PLAIN_SECRET_LENGTH_MIN);
}

/** The variables of each of the project's `.env` files. A shell that has sourced one need not have exported them. */
export async function variablesInEnvFiles(root: string, { stats }: Snapshot): Promise<Record<string, string>[]> {
  const paths = stats.keys().filter((path) => ENV_FILE.test(path) && stats.get(path)!.bytes <= CONFIG_BYTES_MAX);
  const texts = paths.map((path) => textOrNothing(`${root}/${path}`) ?? "").toArray();
  if (texts.length === 0) return [];
  const { parseEnv } = await import("node:util");
  return texts.map((text) => parseEnv(text) as Record<string, string>);
}

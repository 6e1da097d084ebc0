// Each script holds one generated table and a few fixed lines that look words up in it, so a Tab starts no program.

import bash from "../../templates/completions/cockpit.bash" with { type: "text" };
import fish from "../../templates/completions/cockpit.fish" with { type: "text" };
import zsh from "../../templates/completions/cockpit.zsh" with { type: "text" };
import { shellQuote } from "../platform/shell.ts";
import { factsOf } from "../core/fields.ts";
import type { AnyOperation } from "../core/operation.ts";
import { type Flag, flagsOf, GLOBAL_FLAGS } from "./arguments.ts";

type Candidate = [word: string, description: string];

/**
 * What may follow each place on a command line. A place is the command's words so far, as in " task add", perhaps with
 * a flag that awaits its value, as in " init --client". Files may follow a place that has no candidates of its own.
 */
function candidatesByPlace(commands: readonly AnyOperation[]): Map<string, Candidate[]> {
  const places = new Map<string, Candidate[]>();
  const offer = (place: string, ...candidates: Candidate[]): void => {
    const known = places.get(place) ?? [];
    places.set(place, [...known, ...candidates.filter(([word]) => !known.some(([other]) => other === word))]);
  };
  const choices = ({ choices = [] }: { choices?: string[] }): Candidate[] =>
    choices.map((word): Candidate => [word, ""]);
  const offerFlags = (place: string, flags: Record<string, Flag>): void => {
    for (const [name, flag] of Object.entries(flags)) {
      offer(place, [`--${name}`, flag.description]);
      if (flag.type !== "boolean") offer(`${place} --${name}`, ...choices(flag));
    }
  };
  offerFlags("*", GLOBAL_FLAGS);
  const listed = commands.filter(({ cli }) => !cli?.hidden);
  for (const command of listed) {
    const [first, second] = command.name.split(" ") as [string, string?];
    const summary = listed.find(({ name }) => name === first)?.summary ?? `The ${first} commands`;
    for (const place of ["", " help"]) offer(place, [first, summary]);
    if (second) offer(` ${first}`, [second, command.summary]);
    const positional = command.cli?.positional ?? [];
    offer(` ${command.name}`, ...positional.flatMap((name) => choices(factsOf(command.input[name]))));
    offerFlags(` ${command.name}`, flagsOf(command));
  }
  return places;
}

function bashRow(place: string, candidates: Candidate[]): string {
  const words = candidates.map(([word]) => shellQuote(word));
  return `  ${shellQuote(place)}) offered+=(${words.join(" ")}) ;;`;
}

function zshRow(place: string, candidates: Candidate[]): string {
  const words = candidates.map((pair) => shellQuote(pair.filter(Boolean).join(":")));
  return `  ${shellQuote(place)}) offered+=(${words.join(" ")}) ;;`;
}

/** To fish a quoted star is still a wildcard, and a quoted backslash still an escape. */
function fishRow(place: string, candidates: Candidate[]): string {
  const texts = candidates.flat().map((text) => shellQuote(text.replaceAll("\\", "\\\\")));
  const command = texts.length === 0 ? "true" : `printf '%s\\t%s\\n' ${texts.join(" ")}`;
  return `    case ${shellQuote(place.replace("*", "\\*"))}\n      ${command}`;
}

const SHELLS = {
  bash: { script: bash, row: bashRow },
  zsh: { script: zsh, row: zshRow },
  fish: { script: fish, row: fishRow },
};

export function completionScript(shell: keyof typeof SHELLS, commands: readonly AnyOperation[]): string {
  const { script, row } = SHELLS[shell];
  const rows = [...candidatesByPlace(commands)].map(([place, candidates]) => row(place, candidates));
  return script.trimEnd().replace(/^ *# PLACES$/m, () => rows.join("\n"));
}

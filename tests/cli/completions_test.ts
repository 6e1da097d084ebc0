import assert from "node:assert/strict";
import { testNeeding } from "../support/needs.ts";
import { Project } from "../support/project.ts";

/** Each shell's way to complete `$LINE` with the script in the working folder, one candidate a line. */
const DRIVERS = {
  bash: `source ./script
    read -ra COMP_WORDS <<<"$LINE"; [[ $LINE == *" " ]] && COMP_WORDS+=("")
    COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); $(complete -p cockpit | grep -o '_cockpit'); printf '%s\\n' "\${COMPREPLY[@]}"`,
  // zsh completes only inside its line editor, so this types into one and lets Tab insert every match.
  zsh: `zmodload zsh/zpty; zpty editor zsh -f -i
    zpty -w editor 'autoload -U compinit; compinit -u -D; source ./script'
    zpty -w editor 'zstyle ":completion:*" completer _all_matches _complete; zstyle ":completion:*" insert true'
    zpty -w editor 'save() { print -l -- \${(z)BUFFER#\${LINE% *}} >found; exit }; zle -N save; bindkey "^B" save'
    zpty -wn editor "$LINE"$'\\t\\C-b'; zpty -r editor >/dev/null; cat found`,
  fish: `source ./script; complete --do-complete "$LINE" | string split --fields 1 \\t`,
};

const CASES: [line: string, expected: string[]][] = [
  ["cockpit comple", ["completions"]],
  ["cockpit completions ", ["bash", "fish", "zsh"]],
  ["cockpit task re", ["release", "reopen", "restore"]],
  ["cockpit init --dr", ["--dry-run"]],
  ["cockpit init --js", ["--json"]],
  ["cockpit init --remove --lang ", ["en", "zh"]],
  ["cockpit --as init --json task ta", ["take"]],
];

for (const [shell, driver] of Object.entries(DRIVERS)) {
  testNeeding([shell], `${shell} completes commands, options and their choices`, async () => {
    using project = Project.create({}, { git: false });
    project.write("script", (await project.cli(["completions", shell])).stdout);
    for (const [line, expected] of CASES) {
      const { stdout, stderr } = await project.exec(shell, ["-c", driver], { env: { LINE: line, HOME: project.root } });
      assert.equal(stderr, "");
      assert.deepEqual([...new Set(stdout.trim().split("\n"))].sort(), expected, line);
    }
  });
}

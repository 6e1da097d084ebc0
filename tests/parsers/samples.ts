// Small texts that use most of each format, for the property tests to damage.

export const STATE = `# State

## Milestone

- **Goal**: Ship the importer
- **Owner**: codex

## Tasks

- [x] Write the parser <!-- id:task-7k2m9xq4 -->

- [ ] Ship it <!-- id:task-3f8hw5t1 --> <!-- after:task-7k2m9xq4 priority:1 -->
  > Notes are indented.
  - [ ] AC: It installs
  - **codex**, 2027-01-01 10:00: <!-- note:note-5t1w8c2d -->
    > A note that was added.

  - [ ] Typed by hand <!-- labels:api,good first issue assignee:codex -->

- [x] ~~Port it~~ <!-- id:task-9xq4w7b2 --> <!-- dropped:Nobody asked for it -->

\`\`\`
- [ ] Not a task
\`\`\`

## Blockers

- Waiting for the signing key

## Handover

> **Author**: claude-code
> **Time**: 2027-01-01 10:00
> **Note**: <!-- at:2027-01-01T10:00:12.345Z -->
> The parser is done.
`;

export const DECISIONS = `# Decisions

### [ADR-001] Read from disk <!-- id:adr-xbrvb81g -->

- **Date**: 2027-01-01
- **Decision**: Read each time.

### [ADR-002] Cache in memory <!-- id:adr-6e6102ak -->

- **Proposer**: codex
- **Supersedes**: ADR-001 (adr-xbrvb81g)
- **Evidence**: claim-5t1w8c2d
- **Context**: Lookups are slow.

#### Decision

Keep the newest.
`;

export const SYSTEM = `# System

- **Name**: Shop
- **Stack**: Python, SQLite / htmx
- **Test**: \`pytest -q\`

## Rules

- Prices are whole cents

## Checks

- tests: \`pytest -q\`
- \`ruff check .\`
- types: mypy .
`;

export const OUTLINE = `# Launch

## Accounts

1. Add the sign-up form
   Ask for an address only.
   - AC: It refuses a taken address
2. **Send the welcome mail** <!-- priority:1 labels:mail -->
   - [x] Choose a provider

## Billing

- [ ] Take cards
`;

export const THREAD = `# release — Thread
Status: OPEN
Ball: codex
Topic: release
Created: 2027-01-01T10:00:00Z

---
Entry: claude-code 2027-01-01T10:00:00Z
Role: planner
Type: Plan
Title: Ship on Friday

The parser is done.

\`\`\`
---
\`\`\`

---
Entry: codex 2027-01-01T12:00:00Z
Type: Note
Title: Agreed

I will write the notes.
`;

export const THEIR_ENTRY = "---\nEntry: gemini 2027-01-01T11:00:00Z\nType: Note\nTitle: Added by them\n\nHello.\n\n";

export const ROWS = `{"model": "a.b", "seed": 1, "scores": [{"top.1": 0.91}]}
{"model": "c", "seed": 12345678901234567890, "scores": [NaN]}
`;

export const TABLE = `# made by train.py\nmodel;accuracy;note\na;0,912;"one; two"\nb;1.234,5;\n`;

export const NOTEBOOK = JSON.stringify({
  nbformat: 4,
  cells: [{
    cell_type: "code",
    execution_count: 1,
    source: ["score()"],
    outputs: [
      { output_type: "stream", name: "stdout", text: ["\r50%\r"] },
      { output_type: "execute_result", data: { "text/plain": ["np.float64(0.91)"] } },
    ],
  }],
});

export const CLAIM = "With --lr 1e-3, top-1 is 91.2% ± 0.4 (from 88 to 1,234.5 ms), 3× faster, at most 2.5 × 10^-4 " +
  "in `v1.2.3` on 2027-01-01; see https://example.invalid/a/1.5 # 12 of 40";

export const MARKDOWN_PAPER = `# Results

It reaches **91.2%** ± 0.4 ([Table 2](t.md#2.1), \`lr=0.1\`) <sup>3</sup> [@a2020]. <!-- claim:acc,loss -->

| a | 0.25 | <!-- claim:loss
-->

\`\`\`
0.5 <!-- claim:acc -->
\`\`\`
`;

export const LATEX_PAPER = String.raw`\section{Results}
It reaches \textbf{91.2}\% $\pm$ 0.4~\cite[p. 3]{a2020} in \SI{1{,}234}{ms}, $2.5 \times 10^{-4}$. % claim:acc,loss
\includegraphics[width=0.5\linewidth]{plot} \verb|%| 0.25 \\ % claim:loss
\begin{verbatim}
0.5 % claim:acc
\end{verbatim}
`;

export const SCRIPT = `set -e # stop\nA=1 python3 "a b.py" 'c' d\\ e > out.txt 2>&1 && sort < in.txt | head -1; ls\n`;

export const COMMAND_WITH_SECRETS = `TOKEN="a b" curl -u me:pw -H 'Authorization: Bearer abc' --password x ` +
  `-d '{"api_key": "k"}' https://me:pw@example.invalid/?token=t&a=1 > log; env KEY=$(cat k) run`;

export const TERMINAL = "\x1b[32mok\x1b[0m\r\n 10%\r100%\x1b[K\n\x1b]0;title\x07a\x1b7b\x1b[1A\x1b[2Cc\x1b8\bd\n";

export const STRACE_LOG = String.raw`10 execve("/usr/bin/sh", ["sh", "-c", "a"], 0x7f /* 3 vars */) = 0
10 openat(AT_FDCWD</project>, "d\303\251.csv", O_RDONLY|O_CLOEXEC) = 3</project/d\303\251.csv>
10 clone(child_stack=NULL, flags=CLONE_FS|SIGCHLD <unfinished ...>
11 newfstatat(AT_FDCWD</project>, "/project/a.py", 0x7f, 0) = -1 ENOENT (No such file or directory)
10 <... clone resumed>, child_tidptr=0x7f) = 11
11 chdir("out") = 0
11 openat(AT_FDCWD</project/out>, "../out/r.tmp", O_WRONLY|O_CREAT|O_TRUNC, 0666) = 4</project/out/r.tmp>
11 rename("r.tmp", "r.json") = 0
11 getdents64(5</project/out>, 0x55 /* 4 entries */, 32768) = 112
`;

export const HOOK_LOG = [
  ["10", "start", "python", "3.12.1", "/usr/bin/python3", "train.py", "/usr"],
  ["10", "load", "/project/train.py"],
  ["10", "ran", "/project/train.py", "3"],
  ["10", "read", "/project/data.csv"],
  ["10", "glob", "/project", "*.csv"],
  ["10", "move", "/project/r.tmp", "/project/r.json"],
  ["11", "start", "node", "24.1.0", "/usr/bin/node", "a.js"],
  ["11", "script", "file:///project/a.js", "12", '[["f",0,10,1]]'],
  ["11", "end"],
].map((fields) => `${fields.join("\0")}\x1e`).join("");

export const EVENT = {
  id: "ev-ycx0yafwbeb0",
  clock: 12,
  time: "2027-01-01T10:00:00.000Z",
  actor: "codex",
  type: "task.done",
  prev: null,
  data: { id: "task-7k2m9xq4", text: "Write the parser" },
};

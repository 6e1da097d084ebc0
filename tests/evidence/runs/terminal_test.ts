import assert from "node:assert/strict";
import { runHistory } from "../../../lib/evidence/runs/run_history.ts";
import { COCKPIT } from "../../support/project.ts";
import { atTerminal } from "../../support/terminal.ts";
import { testNeeding } from "../../support/needs.ts";
import { PYTHON, testBothWays } from "./lab.ts";
import { Workbench } from "./workbench.ts";

const NEEDS = ["python3", "script"];

const runWords = (
  { noTrace },
  ...command: string[]
) => [COCKPIT, "run", ...noTrace ? ["--no-trace"] : [], "--", ...command];

const INTERACTIVE = `import getpass, os, signal, sys, time
print('terminals', [os.isatty(n) for n in range(3)], 'size', tuple(os.get_terminal_size(1)))
sizes = []
signal.signal(signal.SIGWINCH, lambda *_: sizes.append(tuple(os.get_terminal_size(2))))
print('resize me', flush=True)
while (120, 40) not in sizes: time.sleep(0.02)
name, password = input('name? '), getpass.getpass('password? ')
print('hello', name, len(password))
print('\\rloss 10.25\\rloss 9.5', file=sys.stderr)
print('acc \\x1b[32m0.91\\x1b[0m')
sys.exit(int(sys.argv[1]))
`;

testBothWays(NEEDS, "on a terminal a program has its size, keys and colours, and can be cited", {
  "a.py": INTERACTIVE,
}, async (lab) => {
  const { screen, code, run, restored } = await atTerminal(lab.project, runWords(lab, PYTHON, "a.py", "0"), [
    { after: "resize me", size: [40, 120] },
    { after: "name? ", type: "world\n" },
    { after: "password? ", type: "hunter2\n" },
  ]);
  assert.match(screen, /^terminals \[True, True, True\] size \(100, 30\)/);
  assert(screen.includes("hello world 7\r\n\rloss 10.25\rloss 9.5\r\n"), screen);
  assert(screen.includes("acc \x1b[32m0.91\x1b[0m\r\nrun-"), screen);
  assert.deepEqual([code, restored, screen.includes("hunter2")], [0, true, false]);

  const acc = await lab.call("claim", { text: "Accuracy is 0.91", run, match: "acc (\\S+)" });
  const loss = await lab.call("claim", { text: "Loss is 9.5", run, path: "stderr", match: "loss (\\S+)" });
  assert.deepEqual([acc.status, loss.status], ["valid", "valid"]);
  await assert.rejects(lab.call("claim", { text: "Loss is 10.25", run, match: "loss (\\S+)" }), /= 9\.5/);
  const { stdout } = lab.call.session().fold(runHistory).at(-1);
  assert.deepEqual([stdout.hash.slice(0, 6), stdout.bytes], ["keyed-", undefined]);
  lab.project.write("a.py", INTERACTIVE.replace("0.91", "0.5"));
  assert.equal((await lab.call("why", { id: acc.id })).status, "stale");
});

testBothWays(
  NEEDS,
  "on a terminal the exit code, all the output and a missing command come through",
  {},
  async (lab) => {
    const long = await atTerminal(lab.project, runWords(lab, "sh", "-c", "seq 50000; sleep 20 & exit 7"));
    assert.equal(long.code, 7);
    assert(long.screen.startsWith(Array.from({ length: 50000 }, (_, at) => `${at + 1}\r\n`).join("")));
    const missing = await atTerminal(lab.project, runWords(lab, "no-such-program"));
    assert.deepEqual([missing.code, missing.screen.includes("no-such-program")], [127, true]);
  },
);

testNeeding([...NEEDS, "bash"], "a run on a terminal can be suspended and go on in the background", async () => {
  const waits =
    "import os, time\nprint('start' + 'ed', flush=True)\nwhile not os.path.exists('.git/go'): time.sleep(0.02)\n";
  using bench = new Workbench({ "a.py": `${waits}print('acc', 0.91)` }, true);
  const { run } = await atTerminal(bench.project, ["env", "PS1=ready> ", "bash", "--norc", "-i"], [
    { after: "ready> ", type: `${runWords(bench, PYTHON, "a.py").join(" ")}\n` },
    { after: "started", type: "\x1a" },
    { after: "Stopped", type: "bg; touch .git/go; wait; exit\n" },
  ]);
  assert.equal(
    (await bench.project.json(["claim", "It is 0.91", "--run", run, "--match", "acc (.*)"])).status,
    "valid",
  );
});

testNeeding(NEEDS, "a full-screen program gets single keys, and the terminal gets its modes back", async () => {
  const program = `import curses, termios, time
def main(window):
    window.addstr('opening'); window.refresh()
    while termios.tcgetattr(0)[3] & termios.ICANON: time.sleep(0.02)
    window.addstr(2, 0, 'waiting')
    return window.getkey()
print('key', curses.wrapper(main))`;
  using bench = new Workbench({ "a.py": program }, true);
  const { screen, restored } = await atTerminal(bench.project, runWords(bench, PYTHON, "a.py"), [
    { after: "waiting", type: "q" },
  ]);
  assert.deepEqual([screen.includes("key q"), restored], [true, true]);
});

testBothWays(NEEDS, "a claim from a terminal is renewed without one, and a piped repeat can contradict it", {
  "a.py": `import os, sys
print('on', 'terminal' if os.isatty(1) else 'pipe')
print('acc', open('.git/noise').read() if os.path.exists('.git/noise') else 0.91, file=sys.stderr)`,
}, async (lab) => {
  const { run } = await atTerminal(lab.project, runWords(lab, PYTHON, "a.py"));
  const acc = await lab.call("claim", { text: "Accuracy is 0.91", run, match: "acc (\\S+)" });
  const place = await lab.call("claim", { text: "It holds", run, match: "on (terminal)" });
  lab.project.write("a.py", `${lab.project.read("a.py")}\nprint()`);
  assert.deepEqual((await lab.project.json(["rerun", "--yes"])).renewed, [acc.id, place.id]);
  await lab.run([PYTHON, "a.py"]);
  assert.deepEqual((await lab.call("claims")).claims.map(({ status }) => status), ["valid", "valid"]);
  lab.project.write(".git/noise", "0.5");
  await lab.run([PYTHON, "a.py"]);
  assert.match((await lab.call("why", { id: acc.id })).reasons[0].message, /gave 0\.5/);
});

testBothWays(NEEDS, "variables that a shell cannot spell reach a command on a terminal", {}, async (lab) => {
  const env = { "BASH_FUNC_module%%": "() { :; }", "odd.name": "a b" };
  const run = await lab.run(["printenv", ...Object.keys(env)], { env, onTerminal: true });
  assert.deepEqual([run.stdout.withStderr, lab.output(run)], [true, "() { :; }\na b"]);
});

testNeeding([...NEEDS, "more"], "a pager at the end of a shell line gets its keys", async () => {
  using bench = new Workbench({}, true);
  const { screen } = await atTerminal(bench.project, runWords(bench, "seq 500 | more"), [{ after: "More", type: "q" }]);
  assert.doesNotMatch(screen, /^499/m);
});

testNeeding(
  [...NEEDS, "more"],
  "a pager that a script starts gets its keys, and the word alone is no pager",
  async () => {
    using bench = new Workbench({
      "a.sh": "seq 500 > n.txt\nmore n.txt\n",
      "a.py": "import subprocess\nsubprocess.run(['more', 'n.txt'])\n",
      "b.py": "'''Is it\nless than before?'''\nless = dict(alternative='less')\nprint('p 0.2')\n",
    }, true);
    for (const command of [["sh", "a.sh"], [PYTHON, "a.py"]]) {
      const { screen } = await atTerminal(bench.project, runWords(bench, ...command), [{ after: "More", type: "q" }]);
      assert.doesNotMatch(screen, /^499/m);
    }
    const { run } = await atTerminal(bench.project, runWords(bench, PYTHON, "b.py"));
    assert.equal((await bench.project.cli(["claim", "p is 0.2", "--run", run, "--match", "p (.+)"])).code, 0);
  },
);

const TRAINING = `import time
def step(): return 0.91
open('best.txt', 'w').write(str(step()))
print('best', step(), flush=True)
while True: time.sleep(0.02)
`;

testBothWays(NEEDS, "what a run wrote before Ctrl-C can be cited, and is marked", { "a.py": TRAINING }, async (lab) => {
  const { project } = lab;
  const { run, code } = await atTerminal(project, runWords(lab, PYTHON, "a.py"), [{
    after: "best 0.91",
    type: "\x03",
  }]);
  assert.equal(code, 130);
  await assert.rejects(lab.call("claim", { text: "Training works", run }), /was interrupted/);
  const printed = await project.cli(["claim", "Best is 0.91", "--run", run, "--match", "^best (\\S+)"]);
  assert.match(printed.stdout, /which was interrupted/);
  const { id } = await lab.call("claim", { text: "Best is 0.91", run, path: "best.txt", match: ".+" });
  const above = await lab.call("claim", { text: "Training helps", rests_on: [id] });
  assert.deepEqual([above.status, above.caveats], ["valid", [`${run} was interrupted`]]);
  for (const words of [["claims"], ["show", id], ["why", above.id], ["search", "helps"]]) {
    assert((await project.cli(words)).stdout.includes(`[${run} was interrupted]`), words.join(" "));
  }
  project.write("a.py", TRAINING.replace("0.91", "0.55"));
  assert.equal((await lab.call("why", { id })).status, "stale");
  assert.match((await project.cli(["status"])).stdout, /was interrupted\]: step in a\.py changed/);
});

/** Starts a command in a group of its own, and sends the group SIGINT once it has printed a line, as Ctrl-C does. */
const INTERRUPTER = `import os, signal, subprocess, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
command = subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)
command.stdout.readline()
os.killpg(command.pid, signal.SIGINT)
command.stdout.read()
command.wait()
`;

testNeeding(["python3", "sh"], "a command that answers Ctrl-C at once with success was still interrupted", async () => {
  using bench = new Workbench({}, true);
  const quitter = runWords(bench, "sh", "-c", 'trap "exit 0" INT; echo go; while :; do :; done');
  // The command's end and the signal race, so one try shows little.
  const tries = 12;
  for (let round = 0; round < tries; round++) await bench.project.exec(PYTHON, ["-c", INTERRUPTER, ...quitter]);
  const { runs } = await bench.project.json(["runs"]);
  assert.deepEqual(runs.map(({ status }) => status), Array(tries).fill("interrupted"));
});

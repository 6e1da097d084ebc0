import { callerIn } from "../support/in_process.ts";
import { Project } from "../support/project.ts";
import { connectMcp, serve } from "../support/servers.ts";

export type Size = "small" | "large";

/** One operation, as each interface calls it. Each function gets the number of the repetition. */
export interface Case {
  name: string;
  mcp?: (round: number) => [tool: string, input?: object];
  cli?: (round: number) => string[];
  http?: (round: number) => [operation: string, input?: object];
  /** Untimed work before each repetition. */
  before?: (round: number) => unknown;
  /** For a command that rightly fails, such as `check` on a stale claim. */
  exitCode?: number;
  rounds?: number;
}

export interface Row {
  suite: string;
  name: string;
  size: string;
  via: string;
  value: number;
  unit: string;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** What a suite in `suites/` gets: `export default async function (bench: Bench)`, called once for each size. */
export class Bench {
  private round = 0;

  constructor(readonly suite: string, readonly size: Size, private seed: number, private readonly rows: Row[]) {}

  pick<T>(small: T, large: T): T {
    return this.size === "small" ? small : large;
  }

  /** From 0 to 1, by the run's seed. */
  random(): number {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return this.seed / 2 ** 32;
  }

  words(count: number): string {
    const syllable = () => "bdfgklmnprstvz"[Math.floor(this.random() * 14)] + "aeiou"[Math.floor(this.random() * 5)];
    return Array.from({ length: count }, () => syllable() + syllable() + (this.random() < 0.5 ? syllable() : "")).join(
      " ",
    );
  }

  /** Writes events straight into the ledger, `perFile` to a file. */
  async events(
    project: Project,
    count: number,
    perFile: number,
    make: (index: number) => [type: string, data: object],
  ) {
    const call = callerIn(project);
    for (let index = 0; index < count;) {
      await call.session().write((transaction) => {
        do transaction.record(...make(index)); while (++index % perFile !== 0 && index < count);
      });
    }
  }

  /** Lets fresh files age past the window in which their stat is not trusted, as a real project's have. */
  settle(): Promise<void> {
    return new Promise((resolve) => setTimeout(resolve, 3_200));
  }

  report(name: string, size: string, via: string, value: number, unit = "ms"): void {
    this.rows.push({ suite: this.suite, name, size, via, value, unit });
    console.error(`${this.suite}: ${name}, ${size}, ${via}: ${value.toFixed(1)} ${unit}`);
  }

  /** Reports the median time of `action`, after two untimed calls. */
  async time(
    name: string,
    size: string,
    via: string,
    action: (round: number) => unknown,
    { rounds = 15, before }: Partial<Case> = {},
  ) {
    const times = [];
    for (let count = 0; count < rounds + 2; count++) {
      const round = this.round++;
      await before?.(round);
      const start = performance.now();
      await action(round);
      if (count >= 2) times.push(performance.now() - start);
    }
    this.report(name, size, via, median(times));
    return median(times);
  }

  /** Times each case through each interface that it names. `size` describes the project, as in "100 tasks". */
  async cases(project: Project, size: string, cases: Case[]): Promise<void> {
    await using mcp = await connectMcp(project, { args: ["--tools", "all"] });
    for (const one of cases) {
      if (one.mcp) {
        await this.time(one.name, size, "MCP", (round) => mcp.text(...one.mcp!(round)), { rounds: 25, ...one });
      }
    }
    for (const one of cases.filter(({ cli }) => cli)) {
      await this.time(one.name, size, "CLI", async (round) => {
        const { code, stderr } = await project.cli(one.cli!(round));
        if (code !== (one.exitCode ?? 0)) throw new Error(`${one.name} exited with ${code}: ${stderr}`);
      }, { rounds: 9, ...one });
    }
    await using server = await serve(project);
    for (const one of cases) {
      if (one.http) {
        await this.time(one.name, size, "HTTP", (round) => server.call(...one.http!(round)), one);
      }
    }
  }
}

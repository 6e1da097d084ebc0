// Loading code is a large part of a short call, so the commands that are called most are loaded without the others.

import type { AnyOperation } from "../core/operation.ts";

type Load = () => Promise<readonly AnyOperation[]>;

/** By the words that they start with. Each entry gives every command that starts so, and may give more. */
export const FREQUENT_COMMANDS = new Map<string, Load>([
  ["task list", async () => [(await import("../board/operations/list_tasks.ts")).listTasks]],
  ["task", async () => (await import("../board/operations.ts")).BOARD_OPERATIONS],
  ["status", async () => [(await import("../app/status.ts")).status]],
  ["check", async () => [(await import("../app/check/check.ts")).check]],
  ["verify", async () => [(await import("../checks/verify.ts")).verify]],
  ["run", async () => [(await import("../evidence/operations/run.ts")).run]],
  ["overlap", async () => [(await import("../overlap/operation.ts")).listOverlaps]],
]);

/** The commands that a command line with these first words may mean, among others. */
export async function commandsStartingWith(first: string, second = ""): Promise<readonly AnyOperation[]> {
  const load = FREQUENT_COMMANDS.get(`${first} ${second}`) ?? FREQUENT_COMMANDS.get(first);
  if (!load) return (await import("./commands.ts")).COMMANDS;
  return (await load()).filter(({ cli }) => cli);
}

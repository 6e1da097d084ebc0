import { CockpitError } from "../base/errors.ts";
import { plural } from "../base/text.ts";
import type { HealthCheck } from "../core/health.ts";
import type { Session } from "../core/session.ts";
import { loadAdrs } from "./adrs.ts";
import { loadBoard } from "./board.ts";
import { cyclePath, TaskOrder } from "./tasks/order.ts";

export async function boardHealth(session: Session): Promise<HealthCheck[]> {
  const name = "board";
  try {
    const board = await loadBoard(session);
    // Only a hand edit or a merge can make one.
    const cycle = new TaskOrder(board).cycleFrom(board.tasks.filter(({ completed }) => !completed));
    if (cycle) {
      const fix = `Drop one link, as with \`cockpit task edit ${cycle[0]!.id} --clear after\``;
      return [{ name, ok: false, detail: `these tasks wait for each other: ${cyclePath(cycle)}`, fix }];
    }
    return [{
      name,
      ok: true,
      detail: `${plural(board.tasks.length, "task")}, ${plural((await loadAdrs(session)).length, "ADR")}`,
    }];
  } catch (error) {
    if (!(error instanceof CockpitError)) throw error;
    return [{ name, ok: false, detail: error.message, fix: error.hint }];
  }
}

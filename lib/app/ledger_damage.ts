import { relative } from "pathe";
import { plural } from "../base/text.ts";
import type { Brief } from "../core/brief.ts";
import type { HealthCheck } from "../core/health.ts";
import type { Session } from "../core/session.ts";

/** The overview looks at this many of the newest ledger files, to stay flat. `check` and `doctor` look at all. */
const FILES_IN_BRIEF = 500;
const REPAIR = "Restore the file with `git checkout`, or run `cockpit recover`";

/** Each damaged place in the ledger, as "file:line: what is wrong". */
export function ledgerDamage({ workspace }: Session, newestFiles?: number): string[] {
  return workspace.ledger.damage(newestFiles).map(({ file, line, message }) =>
    `${relative(workspace.root, workspace.ledger.pathOf(file))}:${line}: ${message}`
  );
}

export function damageBrief(session: Session): Brief<{ damage: string[] }> {
  const damage = ledgerDamage(session, FILES_IN_BRIEF);
  const section = {
    urgency: 0,
    title: "The ledger is damaged:",
    items: damage,
    next: { cli: "cockpit doctor", mcp: "cockpit_health" },
  };
  return { facts: { damage }, sections: [section] };
}

export function ledgerHealth(session: Session): HealthCheck[] {
  const damage = ledgerDamage(session);
  const detail = `${plural(damage.length, "damaged place")}: ${damage.slice(0, 10).join("; ")}`;
  return [
    damage.length > 0
      ? { name: "ledger", ok: false, detail, fix: REPAIR }
      : { name: "ledger", ok: true, detail: "every line matches its hash" },
  ];
}

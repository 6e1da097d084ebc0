import { plural } from "../../base/text.ts";
import { VERSION } from "../../base/version.ts";
import type { HealthCheck } from "../../core/health.ts";
import { defineOperation } from "../../core/operation.ts";

export const examine = defineOperation({
  name: "doctor",
  summary: "Check identity, folders, lock, ledger, git, wiring and remotes; each failure comes with its fix",
  effect: "read",
  input: {},
  cli: { example: "cockpit doctor" },
  mcp: { tool: "cockpit_health", set: "always", description: "Check the set-up; each failure names its fix" },
  async run(_input, session) {
    const { runChecks } = await import("./checks.ts");
    const { permissionsInForce } = await import("./permissions.ts");
    const checks = await runChecks(session);
    return { version: VERSION, ok: checks.every(({ ok }) => ok), checks, permissions: permissionsInForce() };
  },
  render({ version, checks, permissions }) {
    const failed = checks.filter(({ ok }) => !ok);
    return [
      `cockpit ${version}`,
      `Status: ${failed.length === 0 ? "Healthy" : plural(failed.length, "problem")}`,
      // Failures come first, so that a cut reply keeps them.
      ...[...failed, ...checks.filter(({ ok }) => ok)].map(renderCheck),
      "Permissions of this process:",
      ...Object.entries(permissions).map(([name, granted]) => `  ${name}: ${granted.join(", ") || "none"}`),
    ].join("\n");
  },
  exitCode: ({ ok }) => Number(!ok),
});

function renderCheck({ name, ok, detail, fix }: HealthCheck): string {
  const passed = fix ? "note" : "ok  ";
  const line = `${ok ? passed : "FAIL"}  ${name}: ${detail}`;
  return fix ? `${line}\n      Fix: ${fix}` : line;
}

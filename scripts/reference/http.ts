import { compatRoutes } from "../../lib/compat/context_cockpit/routes.ts";
import { shapeOf } from "../../lib/core/input.ts";
import type { AnyOperation } from "../../lib/core/operation.ts";
import { pathOf, SERVED_OPERATIONS } from "../../lib/http/routes.ts";
import { code, fieldTable, page, prose, table } from "./markdown.ts";

const CONVENTIONS =
  `\`cockpit serve\` listens on loopback and prints a token, which is new at each start unless \`COCKPIT_TOKEN\` sets it.

\`\`\`sh
curl -H "Authorization: Bearer $COCKPIT_TOKEN" "http://127.0.0.1:8765/api/v1/task/list?ready=true"
\`\`\`

- Every route but the page's own files needs the token. A foreign \`Host\` or \`Origin\` is refused.
- POST takes the fields as one JSON object. A read also answers GET, with the fields in the query.
- The result is what the command prints under \`--json\`. A failure is \`{"detail", "error": {"code", "message", "hint"}}\`.
  If fields are at fault, \`problems\` lists each as \`{"field", "message"}\`.
- To retry a write safely, send the same \`Idempotency-Key\` header each time. For 30 days, and across restarts, the write
  is made once, and a repeat gets the first result with \`"repeated": true\`. If the server died before it had a result,
  that is \`{"repeated": true, "result_lost": true}\`. The same key with other fields gets 409 and \`error.key_used\`.
  A refused call leaves its key free, unless it had already written something: then a repeat gets the same refusal.
- Operations that start a program or set up a repository have no route.
- \`/ws/events?token=TOKEN\` is a WebSocket that announces each change.`;

const STATUSES = [
  ["400", "`refused`: a rule forbids the call"],
  ["401", "The token is missing or wrong"],
  ["403", "`forbidden`: another origin, or a path outside the sandbox"],
  ["404", "`not_found`"],
  ["409", "`conflict`: what the caller saw has changed, or someone else holds it"],
  ["413", "`too_large`"],
  ["422", "`usage`: a field is missing, unknown or of the wrong type"],
  ["500", "`damaged`, `unavailable` or `internal`"],
];

function section(operation: AnyOperation): string[] {
  return [
    `### ${operation.effect === "read" ? "GET or POST" : "POST"} ${pathOf(operation)}`,
    `${prose(operation.summary)}.`,
    fieldTable(shapeOf(operation)),
  ];
}

export function httpReference(): string {
  // The routes are only listed here, so they need no live connection.
  const compatible = compatRoutes(() => {})
    .map(({ method, path }) => [method, code(path.endsWith("/") ? `${path}{id}` : path)]);
  return page(
    "HTTP",
    CONVENTIONS,
    table(["Status", "Meaning"], STATUSES),
    "## Context Cockpit's routes",
    "These keep that tool's bodies and status codes.",
    table(["Method", "Path"], compatible),
    "## Operations",
    ...SERVED_OPERATIONS.flatMap(section),
  );
}

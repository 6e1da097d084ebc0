import { DRAWN_INPUTS_MAX } from "../../base/limits.ts";
import { REST } from "../../code/units.ts";
import { type Claim, hasSelector, showAddress } from "../claims/claim_record.ts";
import type { Evidence, JudgedClaim } from "../evidence.ts";
import { showCommand } from "../execute/invocation.ts";
import type { Quote } from "../quotes/quote.ts";
import { inputPaths, type RunRecord } from "../runs/run_record.ts";
import { showValue } from "../values/value.ts";
import { claimsRestingOn } from "../verdicts/reach.ts";
import { isBroken, type Reason, type Verdict, verdictOf } from "../verdicts/verdict.ts";
import { dependentsOf, judgeDependents } from "./dependents.ts";

export interface GraphNode extends Verdict {
  id: string;
  /** `function`, `file`, `run`, `claim`, `premise`, `quote`, or the kind of a record that rests on them, such as `task`. */
  kind: string;
  label: string;
  /** Of a claim. */
  caveats?: string[];
  /** Of a claim that would be stale without a person's vouch. */
  vouched?: true;
  /** The break starts here. */
  cause?: true;
  /** Of a function or a file. */
  path?: string;
  /** How many of a run's inputs are not drawn. */
  more_inputs?: number;
  /** Of a line of a document that quotes a claim. Its label is the line's text. */
  quote?: Quote;
}

/** `to` rests on `from`. */
export interface GraphEdge {
  from: string;
  to: string;
  broken: boolean;
  /** The value that is cited, or the files that one run passed to another. */
  label?: string;
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

type Input = { path: string; unit: string | null };

function inputId({ path, unit }: Input): string {
  return unit && unit !== REST ? `function:${path}#${unit}` : `file:${path}`;
}

/** What a run used, except what other runs wrote for it: functions first, then files. */
function inputsOf(run: RunRecord): Input[] {
  const functions = Object.entries(run.code ?? {}).flatMap(([path, { units }]) =>
    Object.keys(units).filter((unit) => !unit.startsWith("(")).map((unit) => ({ path, unit }))
  );
  const drawnOtherwise = new Set([
    ...functions.map(({ path }) => path),
    ...run.upstream?.flatMap((it) => it.paths) ?? [],
  ]);
  const files = inputPaths(run).filter((path) => !drawnOtherwise.has(path)).map((path) => ({ path, unit: null }));
  // Half the room for each, so that many functions never hide the data.
  const half = DRAWN_INPUTS_MAX / 2;
  return [...functions.slice(0, half), ...files.slice(0, half), ...functions.slice(half), ...files.slice(half)];
}

class GraphBuilder {
  readonly nodes = new Map<string, GraphNode>();
  readonly edges: GraphEdge[] = [];

  addRun(run: RunRecord, label: string, verdict: Verdict): void {
    const causes = this.#addCauses(run.id, verdict);
    const others = inputsOf(run).filter((input) => !causes.has(inputId(input)));
    const drawn = others.slice(0, Math.max(0, DRAWN_INPUTS_MAX - causes.size));
    const more = others.length > drawn.length && { more_inputs: others.length - drawn.length };
    this.nodes.set(run.id, { id: run.id, kind: "run", label, ...verdict, ...more });
    for (const input of drawn) this.edges.push({ from: this.#input(input).id, to: run.id, broken: false });
    for (const link of run.upstream ?? []) this.link(link.run, run.id, link.paths.join(", "));
  }

  addClaim(claim: JudgedClaim): void {
    const { status, reasons, caveats } = claim;
    const verdict = { status, reasons };
    const marks = { ...caveats && { caveats }, ...claim.vouched && { vouched: true as const } };
    this.nodes.set(claim.id, { id: claim.id, kind: "claim", label: claim.text, ...verdict, ...marks });
    this.#addCauses(claim.id, verdict);
    for (const [run, citations] of Map.groupBy(claim.evidence, ({ run }) => run)) {
      const labels = citations.map((cited) =>
        hasSelector(cited) ? `${showAddress(cited)} = ${showValue(cited.value, 40)}` : cited.path ?? "succeeded"
      );
      this.link(run, claim.id, labels.join(", "));
    }
    for (const id of [...claim.rests_on, ...claim.premises]) this.link(id, claim.id);
  }

  /** Joins two nodes that are already there. */
  link(from: string, to: string, label?: string): void {
    const ground = this.nodes.get(from);
    const dependent = this.nodes.get(to);
    if (!ground || !dependent) return;
    this.edges.push({ from, to, broken: ground.status !== "valid" && isBroken(dependent), label });
  }

  /** Draws the files and functions whose change broke this record directly, and gives their ids. */
  #addCauses(id: string, { reasons }: Verdict): Set<string> {
    const own = reasons.filter((found): found is Reason & Input => found.origin === id && found.path !== null);
    const causes = Map.groupBy(own, inputId);
    for (const found of causes.values()) {
      const node = this.#input(found[0]!);
      Object.assign(node, verdictOf([...node.reasons, ...found]), { cause: true });
      this.edges.push({ from: node.id, to: id, broken: true });
    }
    return new Set(causes.keys());
  }

  #input(input: Input): GraphNode {
    const id = inputId(input);
    const [kind, label] = id.startsWith("file:") ? ["file", input.path] : ["function", input.unit!];
    return this.nodes.getOrInsertComputed(id, () => ({ id, kind, label, path: input.path, ...verdictOf([]) }));
  }
}

/** These claims and all the claims under them, oldest first. */
export function withBases(evidence: Evidence, ids: string[]): Claim[] {
  const found = new Set(ids);
  // The loop also visits the claims that it adds.
  for (const id of found) {
    for (const base of evidence.log.claims[id]?.rests_on ?? []) found.add(base);
  }
  return evidence.claims.filter(({ id }) => found.has(id));
}

/** A broken run that was given as proof is drawn as the later pass that has taken its place, unless it is the focus. */
async function drawnGrounds(evidence: Evidence, grounds: readonly string[], focus?: string): Promise<string[]> {
  const drawn = [];
  for (const id of grounds) {
    const run = id === focus ? undefined : evidence.history.get(id);
    const isReplaceable = run && isBroken(await evidence.verdict(id));
    // If none is valid now, the newest shows the change that matters, without all the work that came before it.
    const later = isReplaceable ? await evidence.laterPass(id) ?? evidence.repeats.passedAfter(run, 1)[0] : undefined;
    drawn.push(later?.id ?? id);
  }
  return drawn;
}

/** From functions and data, through runs, to claims and what rests on them: all of it, or what touches one record. */
export async function evidenceGraph(evidence: Evidence, focus?: string): Promise<Graph> {
  const above = focus ? claimsRestingOn(evidence, [focus]) : evidence.claims.filter(({ retracted }) => !retracted);
  const chosen = new Set([...focus ? [focus] : [], ...above.map(({ id }) => id)]);
  const dependents = [];
  for (const dependent of await dependentsOf(evidence.session)) {
    const { id, rests_on } = dependent;
    if (focus && id !== focus && !rests_on.some((ground) => chosen.has(ground))) continue;
    dependents.push({ ...dependent, rests_on: await drawnGrounds(evidence, rests_on, focus) });
  }
  const roots = [...chosen, ...dependents.flatMap(({ rests_on }) => rests_on)];
  const claims = await evidence.judgeClaims(withBases(evidence, roots));
  const runs = evidence.history.withUpstream([...roots, ...claims.flatMap((it) => it.evidence.map(({ run }) => run))]);
  const verdicts = await evidence.verdicts(runs.map(({ id }) => id));

  const graph = new GraphBuilder();
  for (const id of new Set(claims.flatMap(({ premises }) => premises))) {
    const { text = id, verdict } = evidence.premises.get(id) ?? {};
    const node: GraphNode = { id, kind: "premise", label: text, reasons: [], status: "valid" };
    graph.nodes.set(id, verdict === "rejected" ? { ...node, status: "stale", cause: true } : node);
  }
  for (const run of runs) {
    graph.addRun(run, showCommand(evidence.session.workspace.root, run), verdicts.get(run.id)!);
  }
  for (const claim of claims) graph.addClaim(claim);
  for (const { rests_on, ...node } of await judgeDependents(evidence, dependents)) {
    graph.nodes.set(node.id, node);
    for (const ground of rests_on) graph.link(ground, node.id);
  }
  return { nodes: [...graph.nodes.values()], edges: graph.edges };
}

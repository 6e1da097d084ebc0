import type { FinishStep } from "../board/finishing.ts";
import { gateOnCriteria } from "../checks/criteria_gate.ts";
import { gateOnChecks } from "../checks/gate.ts";
import { acceptHarmlessChanges } from "../oversight/changes/harmless.ts";

export const FINISH_STEPS: readonly FinishStep[] = [gateOnCriteria, gateOnChecks, acceptHarmlessChanges];

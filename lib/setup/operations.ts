import type { AnyOperation } from "../core/operation.ts";
import { demo } from "./demo/feature.ts";
import { doctor } from "./doctor/feature.ts";
import { init } from "./init/feature.ts";

export const SETUP_OPERATIONS: readonly AnyOperation[] = [init, demo, doctor]
  .flatMap((feature): readonly AnyOperation[] => feature.operations);

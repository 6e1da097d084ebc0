import type { AnyOperation } from "../core/operation.ts";
import { makeDemo } from "./demo/operation.ts";
import { examine } from "./doctor/operation.ts";
import { init } from "./init/operation.ts";

export const SETUP_OPERATIONS: readonly AnyOperation[] = [init, makeDemo, examine];

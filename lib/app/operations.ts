import { whoami } from "../agents/whoami.ts";
import type { AnyOperation, InputOf, ResultOf } from "../core/operation.ts";
import { FEATURES } from "./app.ts";
import { show } from "./show.ts";
import { status } from "./status.ts";

type Defined = typeof status | typeof show | typeof whoami | typeof FEATURES[number]["operations"][number];

/** Every operation on a workspace, in the order of the reference. */
export const OPERATIONS: readonly AnyOperation[] = [
  status,
  ...FEATURES.flatMap((feature): readonly AnyOperation[] => feature.operations),
  show,
  whoami,
];

/** The input and result of each operation by name, for the web page. */
export type Api = { [Op in Defined as Op["name"]]: { input: InputOf<Op>; result: ResultOf<Op> } };

import { ack } from "./operations/ack.ts";
import { handoff } from "./operations/handoff.ts";
import { listThreads } from "./operations/list.ts";
import { nextTurn } from "./operations/next_turn.ts";
import { readThread } from "./operations/read.ts";
import { reindex } from "./operations/reindex.ts";
import { say } from "./operations/say.ts";
import { setStatus } from "./operations/set_status.ts";
import { signer } from "./operations/signer.ts";

export const THREAD_OPERATIONS = [
  listThreads,
  readThread,
  say,
  ack,
  handoff,
  setStatus,
  reindex,
  signer,
  nextTurn,
] as const;

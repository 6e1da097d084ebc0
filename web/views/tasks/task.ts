import type { Result } from "../../data/api.ts";

export type Task = Result<"task list">["tasks"][number];

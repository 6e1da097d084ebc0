import { TOPIC_CHARS_MAX } from "../../base/limits.ts";
import * as field from "../../core/fields.ts";

export const topic = field.text("The thread's name", TOPIC_CHARS_MAX);
export const entryType = field.optional(field.anyLine("Note, Plan, Decision…", 100));
export const targetAgent = field.optional(field.anyLine("Who gets the ball, in place of your counterpart", 200));
export const knownOnly = field.flag("Refuse to give the ball to a name that is not known here");

/** Watercooler's clients send these with every call. */
export const CALLER = {
  agent_func: field.optional(field.anyLine("Name:role", 200)),
  code_path: field.optional(field.anyLine("This project, if given", 4_096)),
};

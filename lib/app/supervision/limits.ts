/** Stages of one plan. */
export const STAGES_MAX = 100;
/** How long a hook waits for its client's input, which clients send at once. */
export const HOOK_INPUT_WAIT_MS = 3_000;
/** Stops that one agent is refused for the same unreported content, whatever its client says about looping. */
export const STOP_REFUSALS_MAX = 3;
/** Notes of an agent's session are dropped after this long without a hook call. */
export const HOOK_NOTES_KEPT_MS = 30 * 86_400_000;

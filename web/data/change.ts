import { showFailure } from "../ui/toasts.ts";
import { call, type Input, type Name, type Result } from "./api.ts";
import { refresh } from "./query.ts";
import { writes } from "./writes.ts";

/** Performs a write, and resolves once the page shows its effect. A refusal is thrown. */
export async function change<N extends Name>(name: N, input: Input<N>): Promise<Result<N>> {
  writes.begun++;
  writes.pending++;
  try {
    return await call(name, input);
  } finally {
    await refresh();
    // The page is drawn before any timer runs.
    setTimeout(() => writes.pending--);
  }
}

/** As `change`, for a click with no form to show a refusal in: it becomes a toast, and the result is undefined. */
export function attempt<N extends Name>(name: N, input: Input<N>): Promise<Result<N> | undefined> {
  return change(name, input).catch((error) => void showFailure(error));
}

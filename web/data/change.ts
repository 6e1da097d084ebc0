import { showFailure, showToast } from "../ui/toasts.ts";
import { words } from "../words/common.ts";
import { type ApiError, call, type Input, type Name, type Result } from "./api.ts";
import { refresh } from "./query.ts";
import { keyFor, noteAnswered, writes } from "./writes.ts";

/**
 * Performs a write, and resolves once the page shows its effect. A refusal is thrown. If no answer came, it is safe to
 * make the same change again.
 */
export async function change<N extends Name>(name: N, input: Input<N>): Promise<Result<N>> {
  const key = keyFor(name, input);
  writes.begun++;
  writes.pending++;
  try {
    const result = await call(name, input, key);
    noteAnswered(key);
    if ("repeated" in result) showToast({ text: words.savedEarlier });
    return result;
  } catch (error) {
    if ((error as ApiError).code === "saved") noteAnswered(key);
    throw error;
  } finally {
    await refresh();
    // The page is drawn before any timer runs.
    setTimeout(() => writes.pending--);
  }
}

/** As `change`, for a click with no form to show a refusal in: it becomes a toast, and the result is undefined. */
export async function attempt<N extends Name>(name: N, input: Input<N>): Promise<Result<N> | undefined> {
  try {
    return await change(name, input);
  } catch (error) {
    showFailure(error as ApiError);
    return undefined;
  }
}

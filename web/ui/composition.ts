// An input method builds a word over several key presses. Until the word is chosen, the keys and the field are its own.

/** The code that browsers give to a key which the input method has taken. */
const TAKEN_KEY_CODE = 229;

let composition: PromiseWithResolvers<void> | undefined;

/** Safari reports the Enter that chooses a word after the composition has ended, but still with that code. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === TAKEN_KEY_CODE;
}

/** Resolves when no word is being composed. Changing a field's text before then would cut the word short. */
export async function compositionEnded(): Promise<void> {
  await composition?.promise;
}

function end(): void {
  const ended = composition;
  composition = undefined;
  // Some browsers put the chosen word into the field just after this event.
  if (ended) setTimeout(ended.resolve);
}

addEventListener("compositionstart", () => composition ??= Promise.withResolvers(), true);
addEventListener("compositionend", end, true);
// A field that is removed in the middle of a word reports no end.
addEventListener("focusin", end, true);

addEventListener("keydown", (event) => {
  // An input method may pass these on in the middle of a word, and the browser would send the form or close the dialog.
  const isPassedOn = event.isComposing && event.keyCode !== TAKEN_KEY_CODE;
  if (isPassedOn && ["Enter", "Escape"].includes(event.key)) event.preventDefault();
}, true);

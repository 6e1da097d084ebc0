import { useQuery } from "../../data/query.ts";
import { route, setQuery } from "../../shell/router.ts";
import { IconButton } from "../../ui/buttons.ts";
import { htm, type View } from "../../ui/html.ts";
import { Markdown } from "../../ui/markdown.ts";
import { Empty, loaded } from "../../ui/states.ts";
import { evidenceWords } from "./words.ts";

export function TourTab(): View {
  const { noTour, noTourHint, previousStep, nextStep } = evidenceWords;
  return loaded(useQuery("tour", {}), ({ steps }) => {
    const number = Math.max(1, Math.min(Math.floor(Number(route.value.query.step)) || 1, steps.length));
    const step = steps[number - 1];
    if (!step) return htm`<${Empty} icon="file" title=${noTour} text=${noTourHint} />`;
    const goTo = (next: number) => () => setQuery({ step: String(next) });
    const files = step.files.map(({ path, summary }) =>
      htm`<p><code>${path}</code> <span class="muted">${summary}</span></p>`
    );
    const isLast = number === steps.length;
    return htm`
      <div class="sheet">
        <article class="card stack" aria-live="polite">
          <header class="cluster">
            <h2 class="record-title grow">${step.title}</h2>
            <span class="muted small">${number} / ${steps.length}</span>
            <${IconButton} icon="left" label=${previousStep} disabled=${number === 1} onClick=${goTo(number - 1)} />
            <${IconButton} icon="right" label=${nextStep} disabled=${isLast} onClick=${goTo(number + 1)} />
          </header>
          <${Markdown} text=${step.description} />
          ${files}
        </article>
      </div>
    `;
  });
}

import { type ApiError, call, type Input } from "../../data/api.ts";
import { useDraft } from "../../data/drafts.ts";
import { useSteadyQuery } from "../../data/query.ts";
import { storedSignal } from "../../data/stored.ts";
import { CopyButton } from "../../ui/buttons.ts";
import { Control } from "../../ui/control.ts";
import { htm, type View } from "../../ui/html.ts";
import { Page, Section } from "../../ui/layout.ts";
import { loaded } from "../../ui/states.ts";
import { showFailure } from "../../ui/toasts.ts";
import { viewWords } from "../../words/common.ts";
import { counted, phrases } from "../../words/language.ts";

type Target = Input<"prompt">["target"];

const TARGETS: Record<Target, string> = {
  cursor: "Cursor",
  claude: "Claude Code",
  windsurf: "Windsurf",
  copilot: "Copilot",
  cline: "Cline",
  aider: "Aider",
  trae: "Trae",
  chatgpt: "ChatGPT",
  deepseek: "DeepSeek",
  antigravity: "Antigravity",
  doubao: "豆包",
  generic: "通用 Generic",
};

const promptWords = phrases({
  target: ["Who will read it", "给谁看", "給誰看"],
  instruction: ["What it should do now (optional)", "现在要它做什么（可选）", "現在要它做什麼（選填）"],
  instructionHint: ["Start with the parser", "先从解析器开始", "先從解析器開始"],
  preview: ["Preview", "预览", "預覽"],
  copy: ["Copy prompt", "复制提示词", "複製提示詞"],
  size: (count: number) => [counted(count, "character"), `${count} 个字符`, `${count} 個字元`],
});

const target = storedSignal<Target>("prompt target", "cursor");

/** Asked for at the click, because the preview may still show the prompt of an earlier target or instruction. */
async function promptFor(input: Input<"prompt">): Promise<string> {
  try {
    return (await call("prompt", input)).prompt;
  } catch (error) {
    showFailure(error as ApiError);
    throw error;
  }
}

export function PromptView(): View {
  const draft = useDraft("prompt", { instruction: "" });
  const input = { target: target.value, ...draft.values };
  const answer = useSteadyQuery("prompt", input);
  const text = answer.data?.prompt;
  const field = { label: promptWords.instruction, placeholder: promptWords.instructionHint, rows: 2 };
  const setInstruction = (instruction: string) => draft.set({ instruction });
  const targets = Object.entries(TARGETS).map(([name, label]) => {
    const choose = () => target.value = name as Target;
    return htm`<button class="button" aria-pressed=${name === target.value} onClick=${choose}>${label}</button>`;
  });
  const copy = text && htm`<${CopyButton} text=${() => promptFor(input)} label=${promptWords.copy} />`;
  const size = text && htm`<span class="count">${promptWords.size(text.length)}</span>`;
  return htm`
    <${Page} title=${viewWords.prompt} actions=${copy}>
      <div class="sheet">
        <${Section} title=${promptWords.target}>
          <div class="targets" role="group" aria-label=${promptWords.target}>${targets}</div>
        <//>
        <${Control} field=${field} value=${draft.values.instruction} onInput=${setInstruction} />
        <${Section} title=${promptWords.preview} action=${size}>
          ${loaded(answer, ({ prompt }) => htm`<pre class="output whole">${prompt}</pre>`)}
        <//>
      </div>
    <//>
  `;
}

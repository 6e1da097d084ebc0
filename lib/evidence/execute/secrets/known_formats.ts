// The key formats of cloud and model providers, as the secretlint project maintains them.

import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { maskRanges, type Range } from "./text.ts";

/** These two report a whole URL, whose password is masked by now and whose host should stay readable. */
const URL_RULES = /basicauth|database-connection-string/;

/** What a rule needs of secretlint's engine, which takes longer to load than the rules take to run. */
interface Scanner {
  meta: { id: string; type: string };
  create(
    context: { createTranslator(): () => object; report(finding: { range: Range }): void },
    options: object,
  ): { file?(source: { content: string; filePath: string; ext: string }): void | Promise<void> };
}

const SCANNERS = (rules as unknown as Scanner[])
  .filter(({ meta }) => meta.type === "scanner" && !URL_RULES.test(meta.id));

export async function maskKnownFormats(text: string): Promise<string> {
  const ranges: Range[] = [];
  const context = {
    createTranslator: (): () => object => () => ({}),
    report({ range: [start, end] }: { range: Range }): void {
      // Some rules report a range that ends before the key does.
      ranges.push([start, end + /^[\w+/=-]*/.exec(text.slice(end))![0].length]);
    },
  };
  for (const scanner of SCANNERS) {
    await scanner.create(context, { enableIDScanRule: true }).file?.({ content: text, filePath: "", ext: "" });
  }
  return maskRanges(text, ranges);
}

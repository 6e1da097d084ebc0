import { plural } from "../../base/text.ts";
import { meanAndDeviation } from "../values/cited_numbers.ts";
import { showSpread } from "../values/spread.ts";
import type { Summary } from "./claim_record.ts";

/** Such as "acc is 0.9112 ± 0.0051 over 4 runs with `lr=0.1`". */
export function summaryText({ name, scope }: Summary, values: number[]): string {
  const { mean, deviation } = meanAndDeviation(values);
  const isGroup = values.length > 1;
  const figure = showSpread(mean, isGroup ? deviation : null);
  const count = isGroup ? `over ${plural(values.length, "run")}` : "";
  return [`${name} is ${figure}`, count, scope].filter(Boolean).join(" ");
}

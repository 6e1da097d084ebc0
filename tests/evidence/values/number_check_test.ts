import assert from "node:assert/strict";
import { unsupportedNumbers } from "../../../lib/evidence/values/number_check.ts";
import { storeValue } from "../../../lib/evidence/values/value.ts";

Deno.test("a text passes when one of its numbers follows from the evidence", () => {
  const cases = [
    ["Accuracy is 0.917", 0.91666],
    ["Accuracy is .92.", 0.91666],
    ["Accuracy is 92%", 0.91666],
    ["Accuracy is 91,7 %", 0.91666],
    ["Accuracy is 91.7 percent", 91.666],
    ["Accuracy is 91.7", 0.91666],
    ["準確率為９１．７％", 0.91666],
    ["With lr 0.01 the loss is 0.25", 0.25],
    ["The loss is 3e-4", 0.00031],
    ["The score fell by 0.3", -0.3],
    ["Between 0.8-0.9", 0.9],
    ["Tuning adds 0.15", 0.75, 0.9],
    ["Tuning adds 15.0 points", 0.75, 0.9],
    ["Tuning is 20% better", { before: 0.75, after: 0.9 }],
    ["The cache is 2.5x faster", [10, 4]],
    ["The effect is real, p < 0.05", 0.003],
    ["Accuracy is above 90%", 0.93],
    ["42 tests pass on Python 3.11", 42],
    ["It handles 1,200.5 requests a second", 1200.5],
    ["Coverage is 87%", "87.2%"],
    ["Accuracy is 0.91", "0,91"],
    ["GPT-3.5 with v1.2 and numpy 2.1.0 wins on 3 of 4 sets", 0.7],
    ["Accuracy is 0.99", "large"],
    ["The last loss is 0.25", storeValue([...Array(500).fill(0.75), 0.25]).value],
  ];
  for (const [text, ...values] of cases) assert.deepEqual(unsupportedNumbers(text, values), [], text);
});

Deno.test("a text whose decimals and percentages all disagree is caught", () => {
  const cases = [
    ["Accuracy is 0.95", ["0.95"], 0.91666],
    ["Accuracy is 0.91", ["0.91"], 0.91666],
    ["Accuracy is 95% on 200 examples, or 0.95.", ["95%", "0.95"], 0.91666],
    ["The error is 1%", ["1%"], 0.91666],
    ["準確率為95％", ["95%"], 0.91666],
    ["The slope is -0.3", ["-0.3"], 0.3],
    ["Tuning adds 0.25", ["0.25"], 0.75, 0.9],
    ["Accuracy is above 95%", ["95%"], 0.93],
    ["The effect is real, p < 0.05", ["0.05"], 0.2],
    ["Model 1 reaches 0.85", ["0.85"], 1],
    ["The loss is 0.1", ["0.1"], NaN],
    ["The loss is 0.1", ["0.1"], "nan"],
    ["The loss is 0.1", ["0.1"], null],
    ["The loss is 0.1", ["0.1"], ""],
    ["Accuracy is 0.99", ["0.99"], "accuracy: 0.91"],
  ];
  for (const [text, wrong, ...values] of cases) assert.deepEqual(unsupportedNumbers(text, values), wrong, text);
});

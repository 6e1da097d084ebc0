import assert from "node:assert/strict";
import { testStudy } from "../claims/study.ts";

const ECHO = { "a.py": "import sys\nopen(sys.argv[1] + '.json', 'w').write(sys.argv[2])" };

/** Each claim's text and values, first as it was and then as it is. */
const CLAIMS = {
  acc: [["Accuracy is 91% with lr `0.1`", { acc: 0.9104 }], ["Accuracy is 55% with lr `0.1`", { acc: 0.5532 }]],
  base: [["The baseline has 85.2%", { acc: 0.852 }], ["The baseline has 91.0%", { acc: 0.91 }]],
  mean: [["It is 0.910 ± 0.010", { acc: [0.9, 0.91, 0.92] }], ["It is 0.880 ± 0.030", { acc: [0.85, 0.88, 0.91] }]],
  both: [["Precision 0.81 and recall 0.62", { p: 0.81, r: 0.62 }], ["Precision 0.62 and recall 0.47", {
    p: 0.62,
    r: 0.47,
  }]],
  count: [["There are 12345 rows", { n: 12345 }], ["There are 9876543 rows", { n: 9876543 }]],
  time: [["It takes 2.3 s", { t_ms: 2310 }], ["It takes 4.1 s", { t_ms: 4120 }]],
  tiny: [["The error is 1.2e-3", { e: 0.00123 }], ["The error is 4.6e-3", { e: 0.00456 }]],
  gain: [["It moves by 0.30", { d: 0.3 }], ["It moves by -0.30", { d: -0.3 }]],
  fixed: [["F1 is 0.734", { f1: 0.7341 }]],
};

const VALID = "valid";
const REFUSED = "refused";

/** A line, and what an update must make of it. */
const LATEX = [
  ["We reach 55.3\\%. % claim:acc", VALID],
  ["We reach 91.0\\%. % claim:acc", "We reach 55.3\\%. % claim:acc"],
  ["We reach $91.04\\,\\%$ % from May, claim:acc.", "We reach $55.32\\,\\%$ % from May, claim:acc."],
  ["We reach 91\\% over 5 seeds in 2019. %claim:acc", "We reach 55\\% over 5 seeds in 2019. %claim:acc"],
  ["Wir erreichen 91{,}0~\\%. % claim: acc", "Wir erreichen 55{,}3~\\%. % claim: acc"],
  ["\\newcommand{\\acc}{.910} % claim:acc", "\\newcommand{\\acc}{.553} % claim:acc"],
  ["\\SI{91.0}{\\percent} \\cite{x:91.0} % claim:acc", "\\SI{55.3}{\\percent} \\cite{x:91.0} % claim:acc"],
  [
    "With lr 0.1, \\textbf{91.0} against 80.5 \\\\% claim:acc",
    "With lr 0.1, \\textbf{55.3} against 80.5 \\\\% claim:acc",
  ],
  ["With lr 0.1, 55.3\\% against 80.5\\% % claim:acc", VALID],
  ["XGBoost 91.0 % claim:acc", "XGBoost 55.3 % claim:acc"],
  ["\\mbox{91.0} at $d=3$ % claim:acc", "\\mbox{55.3} at $d=3$ % claim:acc"],
  ["Our acc@0.910 % claim:acc", REFUSED],
  ["\\input{paper.md} % claim:acc", REFUSED],
  ["With dropout 0.6 we reach 91.0\\%. % claim:acc", "With dropout 0.6 we reach 55.3\\%. % claim:acc"],
  ["With dropout 0.6 we reach 35.5\\%. % claim:acc", "With dropout 0.6 we reach 55.3\\%. % claim:acc"],
  ["With dropout 0.9 we reach 55.3\\%. % claim:acc", VALID],
  ["With dropout 0.9 we reach 91.0\\%. % claim:acc", "With dropout 0.9 we reach 55.3\\%. % claim:acc"],
  ["It is 0.9. % claim:acc", "It is 0.6. % claim:acc"],
  ["XGBoost 77.0 % claim:acc", REFUSED],
  ["``91.0'' is `ours' % claim:acc", "``55.3'' is `ours' % claim:acc"],
  ["We reach 53.5\\%. % claim:acc", "We reach 55.3\\%. % claim:acc"],
  ["We reach 53.5\\% and 80.5\\%. % claim:acc", REFUSED],
  ["We reach 91.0\\%, as 91.0\\% did. % claim:acc", REFUSED],
  ["From 91.0\\% down to 55.3\\%. % claim:acc", REFUSED],
  ["We reach 77 points. % claim:acc", REFUSED],
  ["We stay above 50\\%. % claim:acc", VALID],
  ["We stay above 90\\%. % claim:acc", REFUSED],
  ["Ours is the best. % claim:acc", VALID],
  ["% claim:acc", REFUSED],
  ["We reach 55.3\\%. % claim:nothing", REFUSED],
  ["a & 91.0 & 85.2 \\\\ % claim:acc claim:base", "a & 55.3 & 91.0 \\\\ % claim:acc claim:base"],
  ["a & 55.3 & 91.0 \\\\ % claim:acc claim:base", VALID],
  ["$91.0 \\pm 1.0$ % claim:mean", "$88.0 \\pm 3.0$ % claim:mean"],
  ["$0.91_{\\pm0.01}$ % claim:mean", "$0.88_{\\pm0.03}$ % claim:mean"],
  ["91.0 (1.0) % claim:mean", "88.0 (3.0) % claim:mean"],
  ["$88.0 \\pm 3.0$, at best 91.0 % claim:mean", REFUSED],
  ["$88.0 \\pm 0.3$ % claim:mean", "$88.0 \\pm 3.0$ % claim:mean"],
  ["$88.0 \\pm 0.03$ % claim:mean", "$88.0 \\pm 3.00$ % claim:mean"],
  ["$88.0 \\pm 1.7$ against $70.1 \\pm 1.0$ % claim:mean", VALID],
  ["The mean is 91.0\\%. % claim:mean", "The mean is 88.0\\%. % claim:mean"],
  ["The mean is 85.0\\%. % claim:mean", "The mean is 88.0\\%. % claim:mean"],
  ["Precision 0.81, recall 0.62 % claim:both", "Precision 0.62, recall 0.47 % claim:both"],
  ["Precision 0.62, recall 0.47 % claim:both", VALID],
  ["Precision 0.62, recall 0.74 % claim:both", REFUSED],
  ["Recall is 0.62 % claim:both", REFUSED],
  ["$88.0 \\pm 1.0$ % claim:mean", "$88.0 \\pm 3.0$ % claim:mean"],
  ["We have 9876543 rows in 2 files % claim:count", VALID],
  ["We have over 10000 rows % claim:count", VALID],
  ["12{,}345 rows % claim:count", "9{,}876{,}543 rows % claim:count"],
  ["12345 rows % claim:count", "9876543 rows % claim:count"],
  ["2.3\\,s % claim:time", "4.1\\,s % claim:time"],
  ["$1.2 \\times 10^{-3}$ % claim:tiny", "$4.6 \\times 10^{-3}$ % claim:tiny"],
  ["It gains 0.30. % claim:gain", REFUSED],
  ["It moves by $-0.30$. % claim:gain", VALID],
  ["F1 is 0.73 for $k=1$. % claim:fixed", VALID],
  ["F1 is 0.743. % claim:fixed", "F1 is 0.734. % claim:fixed"],
  ["F1 is $0.734 \\pm 0.002$. % claim:fixed", REFUSED],
  ["\\res{91.0}{1.0} % claim:mean", "\\res{88.0}{3.0} % claim:mean"],
  ["Ours & 88.0 & 1.0 \\\\ % claim:mean", REFUSED],
  ["Ours & 91.0 & 1.0 \\\\ % claim:mean", REFUSED],
  ["We reach 91.0 at 1.0 dB % claim:mean", REFUSED],
  ["Ours & $91.0 \\pm 1.0$ & 1.0 \\\\ % claim:mean", "Ours & $88.0 \\pm 3.0$ & 1.0 \\\\ % claim:mean"],
  ["F1 73.4 & Accuracy 55.3 % claim:acc claim:fixed", REFUSED],
  ["F1 73.4 & 12.5 & Accuracy 55.3 & 91.0 % claim:base claim:fixed claim:acc", REFUSED],
  ["F1 73.4 & 12.5 & Accuracy 55.3 & 91.0 % claim:fixed claim:acc claim:base", VALID],
  ["Ours & 88.0 & 3.0 & 1.0 \\\\ % claim:mean", VALID],
  ["Ours & 91.0 & 2.5 \\\\ % claim:mean", "Ours & 88.0 & 2.5 \\\\ % claim:mean"],
  ["91.0 with a weight of 1.0 % claim:mean", "88.0 with a weight of 1.0 % claim:mean"],
  ["$0.910_{0.010}$ % claim:mean", "$0.880_{0.030}$ % claim:mean"],
  ["\\num{0.910(10)} % claim:mean", "\\num{0.880(30)} % claim:mean"],
  ["88.0\\% accuracy ($\\pm$ 0.2) % claim:mean", "88.0\\% accuracy ($\\pm$ 3.0) % claim:mean"],
  ["88.0\\% (s.d. 0.2) % claim:mean", "88.0\\% (s.d. 3.0) % claim:mean"],
  ["\\SI{2.3}{\\second} % claim:time", "\\SI{4.1}{\\second} % claim:time"],
  ["\\qty{2310}{\\milli\\second} % claim:time", "\\qty{4120}{\\milli\\second} % claim:time"],
  ["$1.2\\mathrm{e}{-3}$ % claim:tiny", "$4.6\\mathrm{e}{-3}$ % claim:tiny"],
  ["The error is 9.0\\%. % claim:acc", REFUSED],
  ["The error is 44.7\\%. % claim:acc", REFUSED],
  ["It gains 5.8\\%. % claim:acc", REFUSED],
  ["We reach 00.0\\%. % claim:acc", "We reach 55.3\\%. % claim:acc"],
  ["\\phantom{0}91.0 % claim:acc", "\\phantom{0}55.3 % claim:acc"],
  ["\\bestcolor{91.0} % claim:acc", "\\bestcolor{55.3} % claim:acc"],
  ["a & 55.3 & 85.2 \\\\ % claim:acc,base", "a & 55.3 & 91.0 \\\\ % claim:acc,base"],
  ["We reach 91.0\\%. % [claim:acc]", "We reach 55.3\\%. % [claim:acc]"],
  ["We reach \\oldAcc\\%. % claim:acc", REFUSED],
  ["We reach \\oldAcc\\% against 80.5\\%. % claim:acc", REFUSED],
  ["We reach \\newAcc\\% against 80.5\\%. % claim:acc", VALID],
  ["88.0\\% with noise std=0.1 % claim:mean", VALID],
  ["88.0\\% at std 0.1 % claim:mean", VALID],
  ["55.3\\% within $\\pm 2$ pixels % claim:acc", VALID],
  ["$91 \\pm 1$ % claim:mean", "$88 \\pm 3$ % claim:mean"],
  ["12\\,345 rows % claim:count", "9\\,876\\,543 rows % claim:count"],
  ["We reach 0.55\\%. % claim:acc", REFUSED],
];

const MARKDOWN = [
  ["We reach 55.3% <!-- claim:acc --> (write % claim:ID in LaTeX)", VALID],
  ["| ours | 91.0<sub>1.0</sub> | <!-- claim:mean -->", "| ours | 88.0<sub>3.0</sub> | <!-- claim:mean -->"],
  ["It prints `acc: 91%` <!-- claim:acc -->", REFUSED],
  ["We reach 91.0% <!---claim:acc--->", "We reach 55.3% <!---claim:acc--->"],
  ["We reach 91.0% {/* claim:acc */}", "We reach 55.3% {/* claim:acc */}"],
  ["abstract: We reach 91.0% # claim:acc", "abstract: We reach 55.3% # claim:acc"],
  ["$$ a = 0.910 % claim:acc", "$$ a = 0.553 % claim:acc"],
  [
    "1. We reach **91.0%** ([run](a/91.0.md)). <!-- claim:acc -->",
    "1. We reach **55.3%** ([run](a/91.0.md)). <!-- claim:acc -->",
  ],
  ["We reach _91,0\u00a0%_ <!--claim:acc-->", "We reach _55,3\u00a0%_ <!--claim:acc-->"],
  ["<!-- claim:acc --> We reach `0.910` in `v 91.0`", "<!-- claim:acc --> We reach `0.553` in `v 91.0`"],
  ["| 91.0 <!-- claim:acc --> | 85.2 <!-- claim:base --> |", "| 55.3 <!-- claim:acc --> | 91.0 <!-- claim:base --> |"],
  ["| 91.0 <!-- claim:acc --> | 55.3 <!-- claim:base --> |", "| 55.3 <!-- claim:acc --> | 91.0 <!-- claim:base --> |"],
  ["准确率为91.0％。<!-- claim:acc -->", "准确率为55.3％。<!-- claim:acc -->"],
  ["We reach 91.0% <!--\nclaim:acc --> in 1.5 s", "We reach 55.3% <!--\nclaim:acc --> in 1.5 s"],
  ["It prints `acc=0.910` <!-- claim:acc -->", REFUSED],
  ["91.0 &plusmn; 1.0 <!-- claim:mean -->", "88.0 &plusmn; 3.0 <!-- claim:mean -->"],
  ["91.0+/-1.0% <!-- claim:mean -->", "88.0+/-3.0% <!-- claim:mean -->"],
];

testStudy("each line is valid, is put right in its own format, or is refused", ECHO, async (study) => {
  for (const [id, versions] of Object.entries(CLAIMS)) {
    for (const [text, value] of versions) {
      const run = await study.python("a.py", id, JSON.stringify({ value }));
      await study.call("claim", { text, run, path: `${id}.json`, key: "value", id });
    }
  }
  study.project.write("macros.tex", "\\newcommand{\\oldAcc}{91.0}\n\\def\\newAcc{\\textbf{55.3}}\n");
  const documents = { "paper.tex": LATEX, "paper.md": MARKDOWN };
  for (const [path, cases] of Object.entries(documents)) {
    study.project.write(
      path,
      cases.map(([line]) => line).join("\n\n"),
    );
  }
  const before = (await study.call("quotes")).quotes;
  const after = (await study.call("quotes", { update: true })).quotes;
  const failures = Object.entries(documents).flatMap(([path, cases]) => {
    const lines = study.project.read(path).split("\n\n");
    const lineOf = (index: number) => lines.slice(0, index).map((text) => `${text}\n\n`).join("").split("\n").length;
    return cases.flatMap(([line, expected], index) => {
      const own = (quotes) => quotes.filter((quote) => quote.path === path && quote.line === lineOf(index));
      const isValid = (quotes) => own(quotes).length > 0 && own(quotes).every(({ status }) => status === "valid");
      const isKept = lines[index] === line && own(after).length > 0;
      const outcome = isKept ? isValid(before) ? VALID : REFUSED : !isValid(before) && isValid(after) && lines[index];
      return outcome === expected ? [] : [`${line} => ${outcome}; ${own(before).map(({ message }) => message)}`];
    });
  });
  assert.deepEqual(failures, []);
});

// deno task bench [SUITE…] [--small] [--peers] [--seed=N]: prints a Markdown table of medians.

import { Bench, type Row, type Size } from "./harness.ts";

const names = Deno.args.filter((arg) => !arg.startsWith("--"));
const seed = Number(Deno.args.find((arg) => arg.startsWith("--seed="))?.slice(7) ?? Math.floor(Math.random() * 1e6));
const sizes: Size[] = Deno.args.includes("--small") ? ["small"] : ["small", "large"];
const suites = [...Deno.readDirSync(new URL("suites", import.meta.url))].map(({ name }) => name.replace(/\.ts$/, ""))
  .sort()
  .filter((suite) => names.includes(suite) || (suite === "peers" ? Deno.args.includes("--peers") : names.length === 0));

const rows: Row[] = [];
for (const suite of suites) {
  const { default: run } = await import(`./suites/${suite}.ts`);
  for (const size of sizes) await run(new Bench(suite, size, seed, rows));
}

console.log(`Seed ${seed}. Medians, in milliseconds unless marked.\n`);
console.log("| Area | Work | Size | MCP | CLI | HTTP | Other |\n| --- | --- | --- | ---: | ---: | ---: | --- |");
const figure = ({ value, unit }: Row) =>
  `${value.toFixed(unit === "×" ? 2 : value < 20 ? 1 : 0)}${unit === "ms" ? "" : ` ${unit}`}`;
for (const work of Map.groupBy(rows, ({ suite, name }) => `${suite} | ${name}`).values()) {
  for (const [size, group] of Map.groupBy(work, (row) => row.size)) {
    const interfaces = ["MCP", "CLI", "HTTP"];
    const cells = interfaces.map((name) => group.filter(({ via }) => via === name).map(figure).join());
    const other = group.filter(({ via }) => !interfaces.includes(via)).map((row) => `${row.via} ${figure(row)}`).join(
      "; ",
    );
    console.log(`| ${[group[0].suite, group[0].name, size, ...cells, other].join(" | ")} |`);
  }
}

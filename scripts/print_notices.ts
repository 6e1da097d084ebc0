// Prints the licence of each npm package that the program or its page depends on, which a release has to carry.
import { join } from "pathe";
import { namesIn, runTool } from "./compile/steps.ts";

/** The part of `deno info --json` that is needed here. */
interface Graph {
  modules: { npmPackage?: string }[];
  npmPackages: Record<string, { name: string; version: string; localPath: string; dependencies: string[] }>;
}

const notices = new Map<string, string>();
for (const entry of ["main.ts", "web/main.ts"]) {
  const graph: Graph = JSON.parse(new TextDecoder().decode(await runTool(Deno.execPath(), ["info", "--json", entry])));
  const used = new Set(graph.modules.flatMap(({ npmPackage }) => npmPackage ?? []));
  for (const id of used) {
    const { name, version, localPath, dependencies } = graph.npmPackages[id]!;
    for (const dependency of dependencies) used.add(dependency);
    const read = (file: string) => Deno.readTextFileSync(join(localPath, file)).trim();
    const texts = namesIn(localPath).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file)).map(read);
    notices.set(`${name} ${version}`, texts.join("\n\n") || `Licence: ${JSON.parse(read("package.json")).license}`);
  }
}

console.log(`cockpit contains the Deno ${Deno.version.deno} runtime (MIT licence), and parts of these packages.`);
for (const name of [...notices.keys()].sort()) console.log(`\n==== ${name} ====\n\n${notices.get(name)}`);

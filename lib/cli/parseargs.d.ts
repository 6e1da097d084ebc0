// The package is Node's own parser, which loads ten times faster from npm than as `node:util`.
export { parseArgs } from "node:util";

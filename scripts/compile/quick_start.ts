// Edits to bundled code that change nothing but how long it takes to load.

/**
 * For CommonJS libraries the bundler puts this import in the chunk that every call loads, where starting Node's module
 * system would double the start-up time. All that is left to `require` after bundling is built-in modules.
 */
const EAGER_REQUIRE = /import \{ createRequire as (\w+) \} from "node:module";/g;
const LAZY_REQUIRE = "var $1 = () => (name) => globalThis.process.getBuiltinModule(name);";

/** Node's argument parser begins by copying every method of every built-in class, and then uses twenty. */
const ALL_PRIMORDIALS = /(parseargs\/.*\/internal\/primordials\.js"\(exports, module\) \{\n)[^]*?(?=^ {2}\}$)/m;

/** Finds each by its name, such as `ObjectEntries`, `ArrayPrototypeMap` or `ArrayPrototypePushApply`. */
const PRIMORDIALS_ON_DEMAND = `module.exports = new Proxy({}, {
  get(_, name) {
    const [, owner, isMethod, initial, rest, spreads] = /^([A-Z][a-z]+)(Prototype)?(.)(.*?)(Apply)?$/.exec(name);
    const key = initial.toLowerCase() + rest;
    if (!isMethod) return globalThis[owner][key];
    const method = globalThis[owner].prototype[key];
    return (spreads ? method.apply : method.call).bind(method);
  },
});
`;

/** Takes code that is not yet minified. */
export function withLazyLibraries(code: string): string {
  return code.replace(EAGER_REQUIRE, LAZY_REQUIRE).replace(
    ALL_PRIMORDIALS,
    (_, start) => start + PRIMORDIALS_ON_DEMAND,
  );
}

/**
 * One character outside ASCII makes V8 decode a whole chunk, and hold it at two bytes a character. The bundler leaves
 * such characters only in regular expressions and their `String.raw` sources, where an escape means the same.
 */
export function inAscii(code: string): string {
  return code.replace(/[\x80-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

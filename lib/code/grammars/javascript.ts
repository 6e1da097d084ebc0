export { default } from "@vscode/tree-sitter-wasm/wasm/tree-sitter-javascript.wasm" with { type: "bytes" };

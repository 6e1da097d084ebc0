export { default } from "@vscode/tree-sitter-wasm/wasm/tree-sitter-tsx.wasm" with { type: "bytes" };

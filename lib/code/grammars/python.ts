export { default } from "@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm" with { type: "bytes" };

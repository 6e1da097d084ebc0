/** Clients whose settings can live in the repository. */
export const PROJECT_CLIENTS = ["claude", "codex", "cursor", "gemini", "vscode", "opencode"] as const;
/** Clients with only user-level settings, which `init` prints and never writes. */
export const DESKTOP_CLIENTS = ["claude-desktop", "windsurf", "antigravity"] as const;

export type ProjectClient = typeof PROJECT_CLIENTS[number];
export type DesktopClient = typeof DESKTOP_CLIENTS[number];

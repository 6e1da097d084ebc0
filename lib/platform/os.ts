// Only the other files of this folder ask which system this is. The rest of cockpit asks them what it can do.

export const IS_WINDOWS = Deno.build.os === "windows";
export const IS_LINUX = Deno.build.os === "linux";
export const IS_MACOS = Deno.build.os === "darwin";

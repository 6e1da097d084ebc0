const WINDOWS_DRIVES = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((letter) => `${letter}:\\`);

/**
 * The most that the executable can ever do. The repository is known only at run time, so files are granted by their
 * root, which, unlike a bare `--allow-read`, the process can narrow for good at start-up (lib/core/sandbox.ts).
 */
export function permissionFlags(os: string): string[] {
  const roots = os === "windows" ? WINDOWS_DRIVES.join(",") : "/";
  return [
    `--allow-read=${roots}`,
    `--allow-write=${roots}`,
    "--allow-run",
    "--allow-env",
    "--allow-net=127.0.0.1,localhost,[::1]",
    "--allow-sys=hostname,osRelease,uid,gid,userInfo,homedir,cpus",
    "--no-remote",
    "--no-prompt",
    "--unstable-worker-options",
  ];
}

/** The flags for this system. */
export const PERMISSION_FLAGS = permissionFlags(Deno.build.os);

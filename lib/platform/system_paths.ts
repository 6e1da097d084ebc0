// The folders and files that belong to a system, going by their names. Those of all systems are listed together.

import { normalize } from "pathe";

const SYSTEM = new RegExp([
  "^/(dev(?!/shm/.*\\w\\.[a-z]\\w*$)|proc|sys|etc|boot|bin|sbin|lib\\w*|nix|gnu|snap|System|Library|Applications|opt/homebrew)(/|$)",
  "^/run(?!/media/|/mount/|/shm/|/user/\\d+/gvfs/)(/|$)",
  "^/usr/(local/)?(bin|sbin|lib\\w*|share|include|etc|ssl|Cellar|cuda[^/]*)(/|$)",
  "^/(private/)?(var/(lib|cache|run|db|select)|etc)(/|$)",
  "^[A-Z]:/(Windows|Program Files[^/]*)/",
].join("|"));
const DATA_FILE = /\.([ct]sv|jsonl|parquet|arrow|np[yz]|h5|hdf5|nc|pt|pkl|safetensors|onnx|gguf|fa|fasta|sqlite3?)$/;
/** Data sets are also installed for all users of a machine. */
const SHARED_DATA = new RegExp([
  "^/usr/(local/)?share/(dict|nltk_data|data|datasets)/",
  `^/(usr|var)/.*${DATA_FILE.source}`,
].join("|"));
/** Parts of the system, wherever a program was built to look for them. */
const SYSTEM_FILE = /\/(openssl[\w-]*\.cnf|ca-(bundle|certificates)\.crt)$|^\/dev\/shm\/sem\./;

export function isDataFile(path: string): boolean {
  return DATA_FILE.test(path);
}

export function isSharedLibrary(path: string): boolean {
  return /\.(so(\.\d+)*|dylib|dll)$/.test(path);
}

/** Data is copied there for speed, but the runtime lets no sandboxed program look below /dev. */
export function isInSharedMemory(path: string): boolean {
  return path.startsWith("/dev/");
}

/** The kernel makes up what is there, as `/proc/self/exe` and `/dev/fd/3`, and differently for each process. */
export function isKernelPath(path: string): boolean {
  return /^\/(dev|proc|sys)\//.test(path);
}

export function isSystemPath(path: string): boolean {
  return SYSTEM.test(path) && !SHARED_DATA.test(path);
}

export function isSystemFile(path: string): boolean {
  return SYSTEM_FILE.test(path);
}

/** Whether the system's own programs are installed under this prefix. */
export function isSystemPrefix(folder: string): boolean {
  return folder === "/usr" || folder === "/usr/local";
}

/** Whether someone installed this for the whole machine, apart from the system's own packages. */
export function isInstalledLocally(path: string): boolean {
  return path.startsWith("/usr/local/");
}

/** Whether this is a top folder such as `/home`. Source that names one more often means a route or a word than the folder. */
export function holdsEveryonesFiles(folder: string): boolean {
  return /^\/(usr(\/local)?|var|opt|home|Users|root|mnt|media|srv|run|private|Volumes)?$/.test(folder);
}

/** Other programs keep changing what is there, so the folder as a whole says nothing. */
export function isTemporaryRoot(folder: string): boolean {
  const chosen = ["TMPDIR", "TEMP"].map((name) => normalize(Deno.env.get(name) ?? "").replace(/\/$/, ""));
  return /^(\/private)?(\/var)?\/tmp$|^\/dev\/shm$/.test(folder) || chosen.includes(folder);
}

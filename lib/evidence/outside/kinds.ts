// What a path outside the repository holds, going by its name. Whatever is not listed here is the user's data: taking
// a tool's file for data costs a needless alarm, but taking data for a tool's file would hide a change.

import { normalize } from "pathe";
import { isWithin } from "../../base/paths.ts";
import { isAbsolute } from "../../platform/paths.ts";
import { isDataFile, isSystemFile } from "../../platform/system_paths.ts";

function anyOf(...groups: string[]): string {
  return `(${groups.join("|")})`;
}

const CREDENTIAL = new RegExp(`/${
  anyOf(
    "\\.(ssh|gnupg|aws|azure|kube|docker|oci|kaggle|password-store)",
    "\\.(netrc|git-credentials|npmrc|pypirc|pgpass|my\\.cnf|s3cfg|boto|vault-token|databrickscfg|cdsapirc)|_netrc",
    "\\.config/(gcloud|gh|rclone|op|sops|kaggle)|huggingface/(token|stored_tokens)|keyrings|Keychains",
    "\\.credentials|\\.?credentials(\\.\\w+)?$|id_(rsa|dsa|ecdsa|ed25519)|[^/]+\\.(p12|pfx|keytab)|krb5cc_\\w+",
  )
}(/|$)`);

const TOOLS = anyOf(
  "cargo|rustup|go|go-build|gopls|gradle|m2|ivy2|sbt|java|dotnet|nuget|gem|bundle|rbenv|julia|cabal|ghcup|stack",
  "npm|nvm|fnm|volta|yarn|pnpm|pnpm-store|node|node-gyp|corepack|deno|bun|typescript|vitest|ms-playwright|configstore",
  "pip|uv|pypoetry|pdm|pipx|pyenv|conda|mamba|rattler|pixi|virtualenvs?|pre-commit|black|pylint|jedi",
  "ccache|sccache|bazel|asdf|mise|git|cockpit|fontconfig|fonts|terminfo|mesa_shader_cache|nv|triton|torch_extensions",
  "matplotlib|ipython|jupyter|numba|mlflow|wandb|dvc|claude|codex|gemini|cursor|vscode-server",
);
/** A development tool's own folder, under any of the roots that systems keep such folders in. */
const TOOL_FOLDER = new RegExp(
  `/${anyOf("\\.", "\\.(cache|config|local/(share|state))/", "Library/[^/]+/", "AppData/\\w+/")}${TOOLS}(/|$)`,
  "i",
);
const TOOL_FILE = new RegExp(anyOf(
  "/\\.(git\\w+|(ba|z)sh\\w+|z?profile|(input|conda|mamba|yarn|curl|wget)rc|\\w+_history|Xauthority|editorconfig)$",
  "/\\.(local/(bin|lib)|keras/keras\\.json)(/|$)|/go/pkg/",
  // What well-known tools keep in the temporary folder.
  "/(jest(_\\w+)?|tsx-[\\w-]+|(pytest-of-|torchinductor_|hsperfdata_|go-build|(v8|node)-compile-cache)[^/]*)(/|$)",
));

/** Some tools keep their users' data beside their own files. */
const DATA_IN_TOOL_FOLDER = /\/(wandb\/artifacts|dvc\/(cache|files)|\.julia\/(.*\/)?datadeps)\//;

/** Variables that move a tool's folder, or a system file, to a place that looks like data. */
const TOOL_VARIABLES = [
  ...["CARGO_HOME", "CARGO_TARGET_DIR", "RUSTUP_HOME", "GOCACHE", "GOMODCACHE", "GOROOT", "JAVA_HOME", "CUDA_HOME"],
  ...["DENO_DIR", "npm_config_cache", "PIP_CACHE_DIR", "UV_CACHE_DIR", "CCACHE_DIR", "MPLCONFIGDIR", "PYENV_ROOT"],
  ...["PYTHONPYCACHEPREFIX", "GIT_CONFIG_GLOBAL", "OPENSSL_CONF", "SSL_CERT_FILE", "SSL_CERT_DIR"],
];
const STANDARD_ROOTS = { XDG_CACHE_HOME: "/.cache", XDG_CONFIG_HOME: "/.config", XDG_DATA_HOME: "/.local/share" };

/** Libraries fill these with downloads, or key them by the code that fills them. */
const LIBRARY_CACHE = new RegExp(`/${
  anyOf(
    "huggingface|hf_home|(models|datasets)--[^/]+|\\.cache/(torch|whisper|clip|kagglehub|pooch)|torch/hub|\\.keras",
    "scikit_learn_data|nltk_data|seaborn-data|tensorflow_datasets|data-gym-cache",
  )
}/`);

/** Such a file is never opened, hashed or named. */
export function isCredential(path: string): boolean {
  return CREDENTIAL.test(path);
}

/** A `.key` or `.pem` file may be a private key or data. It is never opened, but its size and times are watched. */
export function mayBeCredential(path: string): boolean {
  return /\.(pem|key)$/.test(path) || isCredential(path);
}

/** A run that writes here only stores a download, so the file does not depend on that run's code. */
export function isInLibraryCache(path: string): boolean {
  return LIBRARY_CACHE.test(path);
}

/** Gives a test for the settings and caches of development tools, wherever this environment puts them. */
export function toolPathTest(env: Record<string, string>): (path: string) => boolean {
  const folderIn = (name: string): string | undefined =>
    isAbsolute(env[name] ?? "") ? normalize(env[name]!) : undefined;
  const moved = TOOL_VARIABLES.flatMap((name) => folderIn(name) ?? []);
  const roots = Object.entries(STANDARD_ROOTS).map(([name, usual]) => ({ folder: folderIn(name), usual }));
  return (path) => {
    if (isDataFile(path) || DATA_IN_TOOL_FOLDER.test(path)) return false;
    const root = roots.find(({ folder }) => folder && isWithin(folder, path));
    const asUsual = root ? root.usual + path.slice(root.folder!.length) : path;
    return isSystemFile(path) || TOOL_FOLDER.test(asUsual) || TOOL_FILE.test(path) ||
      moved.some((folder) => isWithin(folder, path));
  };
}

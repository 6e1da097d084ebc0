// Names that interpreters and libraries call without the project's code ever mentioning them.

/** Called by the language itself, so that having run says nothing about a library. */
export const LANGUAGE_HOOK = /^(__\w+__|constructor)$/;

/** What test runners collect or call. */
export const TEST_NAME = /^(test|pytest_|set_?up|tear_?down|load_tests$|runTest$)|Test(s|Case)?$/i;

/** Optional parts of well-known protocols, which a library looks for on any object that it is handed. */
const PROTOCOLS = [
  // Files, mappings and databases.
  "read readline readlines readinto readable write writelines writable seek seekable tell flush close fileno isatty",
  "keys values items get append extend send throw aclose conform filter",
  // scikit-learn, PyTorch and similar libraries.
  "fit fit_transform fit_predict partial_fit transform inverse_transform predict predict_proba predict_log_proba",
  "decision_function score get_params set_params get_feature_names_out state_dict load_state_dict pin_memory",
  "reset_parameters set_epoch model_dump to_dict to_json _asdict",
  // JavaScript.
  "then toJSON toString valueOf inspect next return handleEvent asymmetricMatch",
];
const PROTOCOL_METHODS = new Set(PROTOCOLS.join(" ").split(" "));
const CALLBACK = /^(on[_A-Z]|visit|do_|handle_|_repr_|_ipython_)/;

export function isProtocolMethod(name: string): boolean {
  return PROTOCOL_METHODS.has(name) || CALLBACK.test(name);
}

/**
 * Python libraries that do nothing with the docstring of a function or class that they are given, and that look for no
 * optional methods but those above.
 */
const PLAIN_LIBRARIES = new Set(
  [
    "__future__ abc argparse array asyncio base64 bisect collections concurrent contextlib copy csv dataclasses datetime",
    "decimal enum fractions functools gc glob gzip hashlib heapq io itertools json logging math multiprocessing numbers",
    "operator os pathlib pickle pprint queue random re shutil signal sqlite3 statistics string struct subprocess sys",
    "tempfile textwrap threading time tomllib traceback types typing unicodedata unittest urllib uuid warnings weakref",
    "cv2 h5py hydra joblib matplotlib numpy omegaconf pandas PIL polars psutil pyarrow pytest scipy seaborn sklearn",
    "atexit binascii calendar codecs configparser contextvars difflib errno fnmatch getpass hmac ipaddress locale",
    "mimetypes platform secrets shlex socket ssl stat tarfile zipfile zlib zoneinfo",
    "dateutil httpx requests torch torchvision tqdm typing_extensions yaml",
  ].join(" ").split(" "),
);

/** JavaScript's test runners, of which the same holds. */
const TEST_RUNNER = /^(vitest|@jest\/globals|chai|@std\/(assert|testing|expect))(\/|$)/;

export function isPlainLibrary(module: string): boolean {
  return PLAIN_LIBRARIES.has(module.split(".")[0]!) || TEST_RUNNER.test(module);
}

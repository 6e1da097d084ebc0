"""Reports native code, which can open files with no audit event."""

from __future__ import annotations

import os

from .built_paths import watch_built_paths
from .callers import module_of, package_of
from .given_paths import known_extensions
from .installed import report_package
from .log import TRACED, report, report_plain_read
from .paths import locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .callers import Frame

# Packages whose extension modules open none of the project's files, or only through Python's own `open`.
PLAIN_EXTENSIONS = {
    # Arrays, statistics and plots.
    *"numpy pandas sklearn statsmodels bottleneck numexpr gmpy2 optree matplotlib kiwisolver contourpy".split(),
    # Text, parsers and serialization.
    *"yaml _yaml _ruamel_yaml tomli markupsafe regex charset_normalizer unicodedata2 fontTools orjson ujson".split(),
    *"simplejson msgpack msgspec pydantic pydantic_core rpds jiter tiktoken google._upb google.protobuf".split(),
    # Compression, hashes and ciphers.
    *"cryptography bcrypt _brotli backports.zstd zstandard lz4 xxhash".split(),
    # The network.
    *"zmq tornado grpc aiohttp multidict yarl frozenlist propcache websockets httptools uvloop".split(),
    # Processes, tracing and object wrappers.
    *"psutil setproctitle coverage debugpy _pydevd_bundle _pydevd_sys_monitoring greenlet wrapt sqlalchemy".split(),
}
# These load native libraries for their own use: their parts, the system's, or those that are loaded already.
PLAIN_LOADERS = {"torch", "threadpoolctl", "numpy", "sklearn", "scipy", "joblib", "pynvml", "filelock", "debugpy"}


def report_native(name: str) -> None:
    report("native", name)
    if not TRACED and name not in known_extensions:
        watch_built_paths()


def on_import(_frame: Frame, name: str, filename: str | None, *_: object) -> None:
    if not filename:
        return
    report_package(filename)
    package = name.partition(".")[0]
    path = locate(filename)
    if path:
        report("read", path)
    is_standard = ("lib-dynload" in filename or "DLLs" in filename) and package not in ("_dbm", "_gdbm")
    is_plain = package in PLAIN_EXTENSIONS or ".".join(name.split(".")[:2]) in PLAIN_EXTENSIONS
    # mypyc compiles Python, which opens files as ever.
    if not is_standard and not is_plain and not name.endswith("__mypyc"):
        report_native(package)


def on_library(frame: Frame, library: Any) -> None:
    if not library:
        return
    library = os.fsdecode(library)
    while package_of(frame) == "ctypes":
        frame = frame and frame.f_back
    # That module loads the extensions of other packages.
    if package_of(frame) not in PLAIN_LOADERS or module_of(frame) == "torch._ops":
        _, is_installed, below = library.rpartition("-packages" + os.sep)
        is_for_torch = is_installed and module_of(frame) == "torch._ops"
        report_native(below.partition(os.sep)[0] if is_for_torch else os.path.basename(library))
    # A bare name is looked up among the system's libraries.
    path = locate(library) if os.path.dirname(library) else None
    if path:
        report_plain_read(path)

"""Reports the outside files whose paths Python puts together, since unknown native code may be handed them.

The source does not spell out a path such as `Path.home() / "era5" / f"{year}.nc"`, and nothing sees it being opened.
"""

from __future__ import annotations

import atexit
import os

from .callers import package_of
from .log import ROOT, is_file, report
from .paths import locate
from .wrapping import set_up_if_loaded, when_imported, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .wrapping import Call

seen: set[str] = set()
not_yet_files: list[str] = []
is_watching = False


def report_result(call: Call) -> None:
    if type(call.result) is not str or call.result in seen or is_own_work(call):
        return
    seen.add(call.result)
    path = locate(call.result)
    if not path or path.startswith(ROOT):
        return
    if is_file(path):
        report("look", path)
    else:
        not_yet_files.append(path)


def report_created() -> None:
    """Native code may have written these."""
    for path in filter(is_file, not_yet_files):
        report("look", path)


def is_own_work(call: Call) -> bool:
    """The hook joins paths too, and so does `realpath`, which it calls."""
    return package_of(call.caller) in (__package__, os.path.__name__)


def watch_built_paths() -> None:
    """Only runs that load unknown native code pay for this."""
    global is_watching
    if is_watching:
        return
    is_watching = True
    atexit.register(report_created)
    wrap(os.path, "join", after=report_result)

    @when_imported("pathlib")
    def watch_pathlib(pathlib: Any) -> None:
        wrap(pathlib.PurePath, "__str__", after=report_result)

    set_up_if_loaded("pathlib")

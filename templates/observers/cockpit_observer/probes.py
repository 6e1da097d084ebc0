"""Reports the paths that are looked at without being opened."""

from __future__ import annotations

import os
import sys

from .bookkeeping import report_kept, tools
from .callers import IMPORTERS, TEST_RUNNERS, is_project, package_of, requester
from .files import report_outside_look
from .installed import on_package_stat
from .log import ROOT, TRACED, is_file, plain, real_stat, report
from .paths import LIBRARIES, locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    from .callers import Frame

# These keep a cache of source, whose use is reported function by function.
SOURCE_CACHES = {"linecache", *IMPORTERS, *TEST_RUNNERS}


class Probe:
    """Stands in for `os.stat` and the like, which raise no audit event. Not a function, so it binds to no object."""

    def __init__(self, owner: ModuleType, real: Any) -> None:
        self.real = self.__wrapped__ = real
        self.__name__ = self.__qualname__ = real.__name__
        # `pickle` looks for it there.
        self.__doc__, self.__module__ = real.__doc__, owner.__name__

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """pyfakefs replaces an imported `stat` only if `isinstance` takes it for a built-in function."""
        return type(self.real)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)

    def __reduce__(self) -> Any:
        return self.real.__reduce__()

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        # Most probes are an import's, of installed code.
        is_of_library = arguments and type(arguments[0]) is str and arguments[0].startswith(LIBRARIES)
        if arguments and options.get("dir_fd") is None:
            frame = sys._getframe().f_back
            if self.real is real_stat:
                on_package_stat(frame, arguments[0])
            if not is_of_library:
                report_probe(frame, arguments[0], self.real is real_stat)
        result = self.real(*arguments, **options)
        if self.__name__ == "readlink" and arguments and options.get("dir_fd") is None and not is_of_library:
            report_resolved(arguments[0])
        return result


def report_resolved(target: Any) -> None:
    """The path is kept as it was spelt, since its links are what matters."""
    if not isinstance(target, int):
        report(plain("resolved"), os.path.abspath(os.fsdecode(target)))


def on_enter_folder(frame: Frame, target: Any) -> None:
    report_probe(frame, target, is_stat=False)
    report_resolved(target)


def report_probe(frame: Frame, target: Any, is_stat: bool) -> None:
    name = frame.f_code.co_name if frame else ""
    if "realpath" in name:
        if frame and frame.f_locals.get("strict"):
            on_path_needed(target)
        return
    if frame and name in ("stat", "getsize", "getmtime") and not is_project(frame):
        frame = frame.f_back
    # The project's own `stat` may want the size, so the content counts. `filecmp` opens no files that differ in size.
    measured = is_stat and (is_project(frame) or package_of(frame) == "filecmp")
    testing = "_pytest" in sys.modules or "unittest" in sys.modules
    # nbconvert asks only for the date that its templates may print.
    compares = (name == "getmtime" or compares_times(frame)) and package_of(frame) != "nbconvert"
    path = locate(target)
    if TRACED and not (measured or compares or testing or tools):
        if path and path.startswith(ROOT):
            report(plain("look"), path)
        else:
            report_outside_look(frame, path)
        return
    if path and report_kept(frame, path):
        return
    if path and compares:
        report("compare", path)
    if path and path.startswith(ROOT):
        by_runner = testing and package_of(requester(frame)) in TEST_RUNNERS
        kind_of_look = "glance" if by_runner else "look"
        report("read" if measured else kind_of_look, path)
    elif path and (measured or not TRACED):
        report("compare" if measured else "look", path)
    report_outside_look(frame, path)


def on_path_needed(target: Any, folder: int | None = None) -> None:
    """For a call that fails where its path is missing, which tells the program as much as a look does."""
    path = locate(target) if folder in (-1, None) else None
    if not path or not path.startswith(ROOT):
        return
    try:
        real_stat(path)
    except OSError:
        report(plain("look"), path)


def on_stat_change(verb: str, target: Any, folder: int | None) -> None:
    on_path_needed(target, folder)
    path = locate(target) if folder in (-1, None) else None
    if path and path.startswith(ROOT) and is_file(path):
        report(plain(verb), path)


def compares_times(frame: Frame) -> bool:
    """Whether the code that asked for a stat uses its time, as a library does that keeps a cache of the file."""
    names = frame.f_code.co_names if frame else ()
    return ("st_mtime" in names or "st_mtime_ns" in names) and package_of(frame) not in SOURCE_CACHES


def watch_probes() -> None:
    # `shutil` and `pathlib` choose their way by whether these functions are in the `os.supports_…` sets.
    abilities = (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks, os.supports_effective_ids)
    targets: list[tuple[ModuleType, str]] = [(os, "stat"), (os, "lstat"), (os, "access"), (os, "readlink")]
    if os.name == "nt":
        targets += [(os.path, name) for name in ("exists", "lexists", "isfile", "isdir")]
    else:
        targets.append((os, "statvfs"))
    for owner, name in targets:
        probe = Probe(owner, getattr(owner, name))
        setattr(owner, name, probe)
        for able in abilities:
            if probe.real in able:
                able.add(probe)

"""Reports the files that Python opens, lists, moves and removes."""

from __future__ import annotations

import os

from . import loading, parsers
from .bookkeeping import report_kept, tools
from .callers import IMPORTERS, is_project, kind_of_listing, module_of, package_of, requester
from .globs import is_globbing
from .installed import in_packages, on_package_list, on_package_open
from .log import LOG, ROOT, plain, real_stat, report, report_plain_read, reported, write
from .paths import locate, project_file
from .stdin import report_input

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from .callers import Frame

# These open source only to quote a line in a message, or to see whether the script is an archive.
GLANCERS = {"zipimport", "warnings", "_py_warnings", "traceback", "_pytest._code.code", "_pytest._code.source"}


def on_open(frame: Frame, target: Any, mode: str | None, flags: int) -> None:
    # With no frame, it is the interpreter opening the main script.
    if frame is None or target == LOG or module_of(frame) == "cockpit_observer.marker":
        return
    if target == 0 or target == "/dev/stdin":
        report_input()
    # The event leaves out the folder that such a path is relative to.
    if mode is None and is_project(frame) and passes_dir_fd(frame):
        report("native", "a path relative to a descriptor")
    on_package_open(target, flags)
    path = locate(target)
    if not path:
        return
    if path.endswith(".pyc"):
        loading.guard_bytecode(frame, path)
        return
    if flags & (os.O_WRONLY | os.O_RDWR):
        empties = flags & (os.O_TRUNC | os.O_EXCL)
        if flags & os.O_RDWR and not empties:
            report_plain_read(path)
        change = "append" if flags & os.O_APPEND else "update"
        report(plain("replace" if empties else change), path)
        return
    if report_kept(frame, path):
        return
    if not path.startswith(ROOT):
        report_if_missing(frame, path)
    elif path.endswith(parsers.ENDINGS) and parsers.note_open(frame, path):
        return
    if path.endswith((".py", ".pyw")):
        caller = requester(frame)
        if caller and module_of(caller) in loading.LOADERS and not asked_for_text(caller):
            # Already now, since a module with a syntax error is never executed.
            report("load", path)
            if loading.marker and "importlib" not in module_of(caller):
                loading.marker.adopt(caller.f_globals)
        elif module_of(caller) not in GLANCERS:
            report("read", path)
    elif frame.f_code.co_name.startswith("_rmtree"):
        return
    # strace cannot tell these reads from those of a module loader, or from a tool's bookkeeping.
    elif tools or path.endswith(("js", "ts", "sx")):
        report("read", path)
    else:
        report_plain_read(path)


def passes_dir_fd(frame: FrameType) -> bool:
    """Bytecode keeps the keyword names of each call as a tuple among its constants."""
    return any(type(it) is tuple and "dir_fd" in it for it in frame.f_code.co_consts)


def asked_for_text(frame: FrameType) -> bool:
    """A loader also hands out source as data, as for `pkgutil.get_data`."""
    return frame.f_code.co_name == "get_data" and (not frame.f_back or frame.f_back.f_code.co_name != "get_code")


def report_if_missing(frame: Frame, path: str | None) -> bool:
    """Libraries search many places outside the repository, so cockpit is told who sought a path there."""
    if not path or path.startswith(ROOT):
        return False
    try:
        real_stat(path)
    except (OSError, ValueError):
        if is_for_project(frame):
            report("missing", path)
        elif package_of(requester(frame)) not in IMPORTERS:
            report("missing-to-library", path)
        return True
    return False


def report_outside_look(frame: Frame, path: str | None) -> None:
    """For a path that is not then opened, so that nothing else tells of its being there."""
    if path and not path.startswith(ROOT) and not report_if_missing(frame, path) and is_for_project(frame):
        report("found", path)


def is_for_project(frame: Frame) -> bool:
    caller = requester(frame)
    return caller is not None and bool(project_file(caller.f_code.co_filename))


def on_list(frame: Frame, target: Any) -> None:
    if isinstance(target, int) and module_of(frame) != "shutil":
        report("blind-untraced", "a folder was listed by its descriptor")
    on_package_list(frame, target)
    path = locate("." if target is None else target)
    if not path or module_of(frame) == "cockpit_observer.given_paths" or report_kept(frame, path):
        return
    report_if_missing(frame, path)
    verb = kind_of_listing(frame)
    report("glob-scan" if verb == "list" and is_globbing(frame) else verb, path)


def on_make_folder(target: Any) -> None:
    path = locate(target)
    if path and path.startswith(ROOT):
        report(plain("make-folder"), path)


def on_make_link(target: Any, link: Any) -> None:
    path = locate(link)
    # If something is there, the call is going to fail.
    if path and not os.path.lexists(path):
        write(plain("make-link"), path, os.fsdecode(target))
        # Paths that were reported may lead elsewhere now.
        reported.clear()


def on_change(kind: str, *targets: Any) -> None:
    paths = [locate(target) or in_packages(target) for target in targets]
    if any(paths):
        write(plain(kind), *(path or "" for path in paths))
        verbs = map(plain, ("read", "replace", "append", "update"))
        reported.difference_update((verb, path) for verb in verbs for path in paths)

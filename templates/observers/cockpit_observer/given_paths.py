"""Reports what native code does with the paths that a call gives it. `libraries.py` says which calls do what."""

from __future__ import annotations

import os
import stat

from .bookkeeping import tools
from .log import TRACED, is_file, plain, real_stat, report, report_plain_read
from .paths import locate
from .wrapping import when_imported, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from .wrapping import Call

    # Sets up the watching of one function, given its owner and its name.
    Rule = Callable[[Any, str], None]

# What libraries call the parameter that takes a path.
PATH_PARAMETERS = (
    *("path", "source", "file", "filename", "f", "name", "where", "dest", "sink", "database", "font", "profile"),
    *("input_file", "output_file", "file_name", "file_glob", "file_globs", "path_or_buffer", "path_or_paths"),
    *("paths_or_selector", "base_dir", "root_path", "metadata_path", "target"),
)
PATH_LENGTH_MAX = 4096
# The packages of native code that some call of `follow` accounts for.
known_extensions: set[str] = set()


def paths_in(value: Any) -> list[str]:
    """The local paths in an argument. An open file has none, and Python reported it when it was opened."""
    if isinstance(value, (list, tuple)):
        return [path for item in value for path in paths_in(item)]
    if not isinstance(value, (str, bytes, os.PathLike)):
        return []
    spelt = os.fspath(value)
    if not 0 < len(spelt) < PATH_LENGTH_MAX:
        return []
    path = os.fsdecode(spelt).removeprefix("file://")
    # Some readers take bytes for the content itself.
    if "://" in path or "\0" in path or isinstance(value, bytes) and not is_file(path):
        return []
    return [os.path.expanduser(path)]


def argument_at(call: Call, position: int) -> Any:
    if position < len(call.arguments):
        return call.arguments[position]
    return next((call.options[name] for name in PATH_PARAMETERS if name in call.options), None)


def report_use(verb: str, spelt: str) -> None:
    path = locate(spelt)
    if not path:
        return
    # strace cannot tell a listing from that of an import or a glob, nor a read from that of a tool's bookkeeping.
    if verb == "read" and not tools:
        report_plain_read(path)
    elif verb in ("read", "list"):
        report(verb, path)
    else:
        report(plain(verb), path)


def entries_below(folder: str) -> Iterator[os.DirEntry[str]]:
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    for entry in entries:
        yield entry
        # A link that leads back up would never end.
        if entry.is_dir() and not (entry.is_symlink() and is_above(entry.path, folder)):
            yield from entries_below(entry.path)


def is_above(link: str, folder: str) -> bool:
    return os.path.join(os.path.realpath(folder), "").startswith(os.path.join(os.path.realpath(link), ""))


def is_folder(path: str) -> bool:
    try:
        return stat.S_ISDIR(real_stat(path).st_mode)
    except (OSError, ValueError):
        return False


def has_wildcard(path: str) -> bool:
    return any(character in path for character in "*?[")


def report_read(path: str) -> None:
    """A reader may be given a file, a folder whose files make up a data set, or a pattern."""
    if is_folder(path):
        report_use("list", path)
        for entry in entries_below(path):
            report_use("list" if entry.is_dir() else "read", entry.path)
    elif has_wildcard(path) and not is_file(path):
        import glob

        for match in glob.glob(path, recursive=True):
            report_read(match)
    else:
        report_use("read", path)


def report_opened(path: str, mode: str) -> None:
    """`mode` is as for `open`, except that "a" may read too."""
    if mode.startswith(("w", "x")):
        report_use("replace", path)
        return
    report_use("read", path)
    if "a" in mode or "+" in mode:
        report_use("update", path)


def stamps_at(path: str) -> dict[str, tuple[int, int, int]]:
    """Of the file, or of each file below the folder."""
    files = [entry.path for entry in entries_below(path)] if is_folder(path) else [path]
    stats = {file: real_stat(file) for file in files if is_file(file)}
    return {file: (info.st_ino, info.st_size, info.st_ctime_ns) for file, info in stats.items()}


def note_before_writing(call: Call, paths: list[str]) -> None:
    if TRACED:
        # strace would take a look into the folder for the program's own.
        for path in paths:
            report_use("replace", path)
    call.note = {} if TRACED else {path: stamps_at(path) for path in paths}


def report_written(call: Call) -> None:
    """A writer that is given a folder chooses the names itself, and one that fails may leave the old file."""
    for path, before in (call.note or {}).items():
        if not call.failed and call.result is not False and not is_folder(path):
            report_use("replace", path)
        for file, stamp in stamps_at(path).items():
            if before.get(file) != stamp:
                report_use("replace", file)


def report_unfollowed(library: str) -> None:
    """The run then rests on the data files, as it does with native code that cockpit does not know."""
    report("unfollowed", library)


def reads(position: int) -> Rule:
    def before(call: Call) -> None:
        for path in paths_in(argument_at(call, position)):
            report_read(path)

    return lambda owner, name: wrap(owner, name, before)


def looks(position: int) -> Rule:
    def before(call: Call) -> None:
        for path in paths_in(argument_at(call, position)):
            report_use("look", path)

    return lambda owner, name: wrap(owner, name, before)


def writes(position: int) -> Rule:
    def before(call: Call) -> None:
        note_before_writing(call, paths_in(argument_at(call, position)))

    return lambda owner, name: wrap(owner, name, before, report_written)


def opens(position: int) -> Rule:
    """For a function whose next parameter is a mode."""

    def before(call: Call) -> None:
        for path in paths_in(argument_at(call, position)):
            report_opened(path, call.argument(position + 1, "mode") or "r")

    return lambda owner, name: wrap(owner, name, before)


def unfollowed(owner: Any, name: str) -> None:
    """For a function that may use more files than it is given, or use them in a way that is not known."""

    def before(call: Call) -> None:
        report_unfollowed(f"{owner.__name__}.{name}")
        for path in paths_in([*call.arguments, *call.options.values()]):
            if is_file(path):
                report_use("read", path)

    wrap(owner, name, before)


def apply_rules(module: Any, rules: dict[str, Rule]) -> None:
    """Each key holds dotted names, separated by spaces. One that this version of the library lacks is passed over."""
    for names, rule in rules.items():
        for dotted in names.split():
            *owners, name = dotted.split(".")
            owner = module
            for part in owners:
                owner = getattr(owner, part, None)
            if hasattr(owner, name):
                rule(owner, name)


def follow(module_name: str, rules: dict[str, Rule], extensions: str = "") -> None:
    """`extensions` names the packages of native code that these rules, with the library's others, account for."""
    known_extensions.update(extensions.split())

    @when_imported(module_name)
    def set_up(module: Any) -> None:
        apply_rules(module, rules)
        for package in extensions.split():
            report("followed", package)

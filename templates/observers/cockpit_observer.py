"""Tells `cockpit run` which of the project's functions and files this Python process uses.

Each fact is appended to the run's log as it happens, so a killed or forked process loses none. Only modules that
Python has already loaded are imported here: any other would be slow, and would hide a project module of that name.
"""

from __future__ import annotations

import os
import stat
import sys

# The `typing` module takes longer to import than Python takes to start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from importlib.machinery import FileFinder, ModuleSpec
    from types import CodeType, FrameType, ModuleType
    from typing import Any, Optional

    Frame = Optional[FrameType]

HERE = os.path.dirname(__file__)
LOG = os.environ["COCKPIT_RUN_LOG"]
ROOT = os.path.join(os.environ.get("COCKPIT_RUN_ROOT", ""), "")
# strace then reports every file, and only what it cannot know is logged here.
TRACED = os.environ.get("COCKPIT_RUN_TRACED") == "1"

PREFIXES = {spelling for prefix in (sys.prefix, sys.base_prefix) for spelling in (prefix, os.path.realpath(prefix))}
LIBRARIES = tuple(os.path.join(prefix, lib, "") for prefix in PREFIXES for lib in ("lib", "lib64", "Lib", "DLLs"))
# Extension modules that reach files only through Python's own `open`.
PLAIN_EXTENSIONS = {"numpy", "pandas", "yaml", "markupsafe", "regex", "pydantic_core", "tomli", "charset_normalizer"}
# Modules that act for their caller, who is the one to judge.
GO_BETWEENS = {"os", "io", "pathlib", "glob", "genericpath", "collections", "_collections_abc", "tokenize", "linecache"}
IMPORTERS = {"importlib", "_frozen_importlib", "_frozen_importlib_external", "importlib_metadata", "pkg_resources"}
TEST_RUNNERS = {"_pytest", "unittest"}
# These keep a cache of source, whose use is reported function by function.
SOURCE_CACHES = {"linecache", *IMPORTERS, *TEST_RUNNERS}
LOADERS = {"runpy", "_pytest.assertion.rewrite", "_frozen_importlib_external", "importlib._bootstrap_external"}
# These open source only to quote a line in a message, or to see whether the script is an archive.
GLANCERS = {"zipimport", "warnings", "_py_warnings", "traceback", "_pytest._code.code", "_pytest._code.source"}

bootstrap = sys.modules["_frozen_importlib_external"]
# Bound now: the program may replace them, and `os` is emptied while the last destructors still run.
real_open, real_write, real_close, real_stat, getpid = os.open, os.write, os.close, os.stat, os.getpid
APPEND = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
reported: set[tuple[str | None, ...]] = set()
project_files: dict[str, str | None] = {}
# On Python 3.9 to 3.11, the module that marks functions.
marker: ModuleType | None = None


def write(*fields: object) -> None:
    record = "\0".join(str(field).replace("\x1e", "") for field in (getpid(), *fields)) + "\x1e"
    try:
        # Opened each time, because a program may close our descriptor and reuse its number.
        log = real_open(LOG, APPEND)
        try:
            real_write(log, record.encode("utf-8", "surrogateescape"))
        finally:
            real_close(log)
    except (OSError, UnicodeError):
        pass  # The run is over, and this process outlived it.


def report(verb: str, subject: str, *details: str) -> None:
    if (verb, subject, *details) in reported:
        return
    # Outside the repository, cockpit cannot tell a file that was read from one that was missing.
    if verb not in ("read", "look", "compare") or subject.startswith(ROOT) or is_file(subject):
        write(verb, subject, *details)
    reported.add((verb, subject, *details))


def report_if_missing(frame: Frame, target: Any) -> None:
    """Libraries search many places outside the repository. Only what the project's own code seeks there counts."""
    caller = requester(frame)
    if not caller or not project_file(caller.f_code.co_filename):
        return
    try:
        real_stat(target)
    except (OSError, TypeError, ValueError):
        path = locate(target)
        if path and not path.startswith(ROOT):
            report("missing", path)


def is_file(path: str) -> bool:
    try:
        return stat.S_ISREG(real_stat(path).st_mode)
    except OSError:
        return False


def locate(target: Any) -> str | None:
    """The absolute path, or None for a descriptor or a library's file."""
    try:
        path = os.fsdecode(target)
        if not os.path.isabs(path):
            path = os.path.join(os.getcwd(), path)
    except (TypeError, OSError):
        return None
    if is_library(path) or "\0" in path:
        return None
    if path.startswith(ROOT) and os.pardir not in path:
        return path
    # A link outside may lead into the repository. Any other is kept as it was spelt, since it may be pointed elsewhere.
    real, spelt = os.path.realpath(path), os.path.normpath(path)
    if is_library(real):
        return None
    if os.pardir in path and os.path.realpath(spelt) != real:
        return real
    return real if real.startswith(ROOT) and not spelt.startswith(ROOT) else spelt


def is_library(path: str) -> bool:
    return path.startswith(LIBRARIES) or path.startswith(HERE) or "site-packages" in path


def report_package(filename: str) -> None:
    """Once for each folder of a package that code was loaded from."""
    if "-packages" + os.sep in filename:
        path = os.path.abspath(filename)
        folder = os.path.dirname(path)
        report("package", path if folder.endswith("-packages") else folder)


def project_file(filename: str) -> str | None:
    if filename not in project_files:
        path = None if filename.startswith("<") else locate(filename)
        project_files[filename] = path if path and path.startswith(ROOT) else None
    return project_files[filename]


def module_of(frame: Frame) -> str:
    return str(frame.f_globals.get("__name__")) if frame else ""


def package_of(frame: Frame) -> str:
    return module_of(frame).partition(".")[0]


def requester(frame: Frame) -> Frame:
    while frame and package_of(frame) in GO_BETWEENS:
        frame = frame.f_back
    return frame


def is_project(frame: Frame) -> bool:
    return frame is not None and (module_of(frame) == "__main__" or bool(project_file(frame.f_code.co_filename)))


def on_open(frame: Frame, target: Any, mode: str | None, flags: int) -> None:
    # With no frame, it is the interpreter opening the main script.
    if frame is None or target == LOG or module_of(frame) == "cockpit_marker":
        return
    # The event leaves out the folder that such a path is relative to.
    if (
        mode is None
        and is_project(frame)
        and any(type(it) is tuple and "dir_fd" in it for it in frame.f_code.co_consts)
    ):
        report("native", "a path relative to a descriptor")
    path = locate(target)
    if not path:
        return
    if path.endswith(".pyc"):
        guard_bytecode(frame, path)
        return
    if flags & (os.O_WRONLY | os.O_RDWR):
        if not TRACED:
            empties = flags & (os.O_TRUNC | os.O_EXCL)
            if flags & os.O_RDWR and not empties:
                report("read", path)
            report("replace" if empties else "append" if flags & os.O_APPEND else "update", path)
        return
    if not path.startswith(ROOT):
        report_if_missing(frame, path)
    if path.endswith((".py", ".pyw")):
        caller = requester(frame)
        if caller and module_of(caller) in LOADERS and not asked_for_text(caller):
            # Already now, since a module with a syntax error is never executed.
            report("load", path)
            if marker and "importlib" not in module_of(caller):
                marker.adopt(caller.f_globals)
        elif module_of(caller) not in GLANCERS:
            report("read", path)
    elif (not TRACED or path.endswith(("js", "ts", "sx"))) and not frame.f_code.co_name.startswith("_rmtree"):
        report("read", path)


def asked_for_text(frame: FrameType) -> bool:
    """A loader also hands out source as data, as for `pkgutil.get_data`."""
    return frame.f_code.co_name == "get_data" and (not frame.f_back or frame.f_back.f_code.co_name != "get_code")


class NoBytecode(OSError):
    """Loaders take an OSError for a missing cache, and compile the source instead."""


def guard_bytecode(frame: FrameType, path: str) -> None:
    """Cockpit clears old bytecode beside the source before a run; this covers what lies elsewhere or lacks marks."""
    out_of_reach = sys.pycache_prefix and os.sep + ROOT.lstrip(os.sep) in path and not path.startswith(ROOT)
    unmarked = marker and "-pytest-" in path and path.startswith(ROOT)
    if module_of(frame) in LOADERS and (out_of_reach or unmarked):
        raise NoBytecode


def on_exec(_frame: Frame, code: CodeType) -> None:
    filename = getattr(code, "co_filename", "<")
    report_package(filename)
    path = None if filename.startswith("<") else locate(filename)
    if path:
        project_files.pop(filename, None)
        report("load" if marker is None or marker.is_marked(code) else "load-unmarked", path)


def on_list(frame: Frame, target: Any) -> None:
    if isinstance(target, int) and module_of(frame) != "shutil":
        report("native", "a walk by descriptor")
    path = locate("." if target is None else target)
    if path:
        module = module_of(requester(frame))
        package = module.partition(".")[0]
        # `importlib.resources` lists data for the project.
        imports = package in IMPORTERS and not module.endswith(".readers")
        report("scan" if imports else "collect" if package in TEST_RUNNERS else "list", path)


def on_change(kind: str, *targets: Any) -> None:
    paths = [locate(target) for target in targets]
    if not TRACED and any(paths):
        write(kind, *(path or "" for path in paths))
        reported.difference_update((verb, path) for verb in ("read", "replace", "append", "update") for path in paths)


def on_launch(words: Any, cwd: Any = None, env: Mapping[Any, Any] | None = None) -> None:
    if TRACED:
        return
    if isinstance(words, (str, bytes)):
        words = ["sh", "-c", words]
    kind = "launch" if env is None or HERE in str(env.get("PYTHONPATH")) else "launch-bare"
    write(kind, os.path.abspath(os.fsdecode(cwd or ".")), *(os.fsdecode(word) for word in words))


def on_spawn(frame: Frame, _program: object, words: Any, env: Mapping[Any, Any] | None) -> None:
    # That module has raised an event of its own for this launch.
    if module_of(frame) != "subprocess":
        on_launch(words, None, env)


def on_import(_frame: Frame, name: str, filename: str | None, *_: object) -> None:
    if name == "doctest":
        report("doctests", "")
    if not filename:
        return
    report_package(filename)
    package = name.partition(".")[0]
    path = locate(filename)
    if path:
        report("read", path)
    if package in ("_dbm", "_gdbm") or "lib-dynload" not in filename and "DLLs" not in filename:
        if package not in PLAIN_EXTENSIONS:
            report("native", package)


def on_database(_frame: Frame, database: Any) -> None:
    if database in (":memory:", ""):
        return
    report("native", "sqlite3")
    name = os.fsdecode(database)
    path = locate(name[len("file:") :].partition("?")[0] if name.startswith("file:") else name)
    # SQLite opens its file for both, as strace would see.
    if path and not TRACED:
        report("read", path)
        report("update", path)


def on_library(_frame: Frame, library: Any) -> None:
    if not library:
        return
    report("native", os.path.basename(library))
    # A bare name is looked up among the system's libraries.
    path = locate(library) if os.path.dirname(library) else None
    if path and not TRACED:
        report("read", path)


HANDLERS: dict[str, Callable[..., object]] = {
    "open": on_open,
    "exec": on_exec,
    "import": on_import,
    "os.listdir": on_list,
    "os.scandir": on_list,
    "os.rename": lambda _frame, source, target, *_: on_change("move", source, target),
    "os.link": lambda _frame, source, target, *_: on_change("copy", source, target),
    "os.symlink": lambda _frame, _source, target, *_: on_change("replace", target),
    "os.truncate": lambda _frame, path, _length: on_change("update", path),
    "os.remove": lambda _frame, path, folder: on_change("remove", path) if folder in (-1, None) else None,
    "shutil.rmtree": lambda _frame, path, *_: on_change("remove", path),
    "_winapi.CopyFile2": lambda _frame, source, target, *_: on_change("copy", source, target),
    "subprocess.Popen": lambda _frame, _program, words, cwd, env: on_launch(words, cwd, env),
    "os.system": lambda _frame, script: on_launch(script),
    "os.exec": lambda _frame, _program, words, env: on_launch(words, None, env),
    "os.spawn": lambda _frame, _mode, _program, words, env: on_launch(words, None, env),
    "os.posix_spawn": on_spawn,
    "sqlite3.connect": on_database,
    "ctypes.dlopen": on_library,
}


def audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event in HANDLERS:
        try:
            HANDLERS[event](sys._getframe().f_back, *arguments)
        except NoBytecode:
            raise
        except Exception:
            # The program must go on as it would without us, so the run is told that something was missed.
            write("blind", f"the Python hook could not follow {event}")


class Probe:
    """Stands in for `os.stat` and its kin, which raise no audit event. Not a function, so it binds to no object."""

    def __init__(self, real: Any) -> None:
        self.real = self.__wrapped__ = real
        self.__name__ = self.__qualname__ = real.__name__
        self.__doc__, self.__module__ = real.__doc__, real.__module__

    def __reduce__(self) -> Any:
        return self.real.__reduce__()

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        frame = sys._getframe().f_back
        name = frame.f_code.co_name if frame else ""
        if arguments and "realpath" not in name and options.get("dir_fd") is None:
            if frame and name in ("stat", "getsize", "getmtime") and not is_project(frame):
                frame = frame.f_back
            # The project's own `stat` may want the size, so the content counts.
            measured = self.real is real_stat and is_project(frame)
            testing = "_pytest" in sys.modules or "unittest" in sys.modules
            compares = name == "getmtime" or compares_times(frame)
            path = locate(arguments[0]) if measured or compares or testing or not TRACED else None
            if path and compares:
                report("compare", path)
            if path and path.startswith(ROOT):
                by_runner = testing and package_of(requester(frame)) in TEST_RUNNERS
                report("read" if measured else "glance" if by_runner else "look", path)
            elif path and (measured or not TRACED):
                report("compare" if measured else "look", path)
            report_if_missing(frame, arguments[0])
        return self.real(*arguments, **options)


def compares_times(frame: Frame) -> bool:
    """Whether the code that asked for a stat uses its time, as a library does that keeps a cache of the file."""
    names = frame.f_code.co_names if frame else ()
    return ("st_mtime" in names or "st_mtime_ns" in names) and package_of(frame) not in SOURCE_CACHES


def watch_probes() -> None:
    # `shutil` and `pathlib` choose their way by whether these functions are in the `os.supports_…` sets.
    abilities = (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks, os.supports_effective_ids)
    targets: list[tuple[ModuleType, str]] = [(os, "stat"), (os, "lstat"), (os, "access")]
    if os.name == "nt":
        targets += [(os.path, name) for name in ("exists", "lexists", "isfile", "isdir")]
    for owner, name in targets:
        probe = Probe(getattr(owner, name))
        setattr(owner, name, probe)
        for able in abilities:
            if probe.real in able:
                able.add(probe)


def is_imported_by_project() -> bool:
    frame: Frame = sys._getframe()
    while frame and (frame.f_globals is globals() or package_of(frame) in IMPORTERS):
        frame = frame.f_back
    return frame is not None and bool(project_file(frame.f_code.co_filename))


def watch_imports() -> None:
    find_spec = bootstrap.FileFinder.find_spec

    def find_and_report(finder: FileFinder, name: str, target: ModuleType | None = None) -> ModuleSpec | None:
        spec: ModuleSpec | None = find_spec(finder, name, target)
        folder = (spec is None or spec.loader is None) and locate(os.path.join(finder.path, ""))
        if folder and spec is None:
            report("no-module", folder, name.rpartition(".")[2])
        elif folder:
            report("look", os.path.join(folder, name.rpartition(".")[2], "__init__.py"))
        elif spec is None and "." not in name and finder.path.endswith("-packages") and is_imported_by_project():
            report("no-package", os.path.abspath(finder.path), name)
        return spec

    bootstrap.FileFinder.find_spec = find_and_report


def watch_variables() -> None:
    environ: Any = type(os.environ)
    get, iterate = environ.__getitem__, environ.__iter__
    being_copied: set[str] = set()

    def get_and_report(self: Any, name: str) -> Any:
        if name in being_copied:
            being_copied.discard(name)
        elif is_project(requester(sys._getframe().f_back)):
            report("variable", os.fsdecode(name))
        return get(self, name)

    def iterate_quietly(self: Any) -> Any:
        # Copying the environment for a child is not reading each variable.
        being_copied.update(iterate(self))
        return iterate(self)

    environ.__getitem__, environ.__iter__ = get_and_report, iterate_quietly


def watch_functions() -> None:
    """Python 3.12 and later report each function's first call, and then run it at full speed."""
    monitoring: Any = sys.__dict__["monitoring"]

    def on_start(code: CodeType, _offset: int) -> object:
        path = project_file(code.co_filename)
        if path and code.co_name != "<module>":
            write("ran", path, code.co_firstlineno)
        return monitoring.DISABLE

    # The other tool ids are set aside for debuggers, coverage, profilers and optimizers.
    tool = 4 if monitoring.get_tool(4) is None else 3
    monitoring.use_tool_id(tool, "cockpit")
    monitoring.register_callback(tool, monitoring.events.PY_START, on_start)
    monitoring.set_events(tool, monitoring.events.PY_START)


def report_package_folders() -> None:
    folders = [os.path.abspath(folder) for folder in sys.path if folder.endswith("-packages")]
    site = sys.modules.get("site")
    # The user's own folder is on the path only once it exists, and then comes before the others.
    if site and site.ENABLE_USER_SITE and site.USER_SITE and site.USER_SITE not in folders:
        folders.insert(0, site.USER_SITE)
    write("package-folders", *folders)


def script_name() -> str:
    """The script, or the module after `-m`."""
    script, words = getattr(sys, "argv", [""])[0], getattr(sys, "orig_argv", [])
    return str(words[-len(sys.argv)] if script == "-m" and words else script)


def report_installation() -> None:
    """A summary of all that is installed, by which runs that version 0.1.0 recorded are judged."""
    if os.path.join(sys.prefix, "").startswith(ROOT):
        return
    sites = [folder for folder in sys.path if folder.startswith(LIBRARIES) and folder.endswith("-packages")]
    names = [name for site in sites if os.path.isdir(site) for name in os.listdir(site) if name.endswith("-info")]
    machine = os.uname().nodename if hasattr(os, "uname") else os.environ.get("COMPUTERNAME")
    write("installed", "python", f"{machine} {sys.prefix} {sites}", sys.version, *sorted(names))


def start() -> None:
    global marker
    if hasattr(sys, "monitoring"):
        watch_functions()
    else:
        import cockpit_marker

        marker = sys.modules.pop("cockpit_marker")
        cockpit_marker.install(project_file, report, HANDLERS)
    report_package_folders()
    report_installation()
    watch_probes()
    watch_imports()
    watch_variables()
    sys.addaudithook(audit)
    write("start", "python", sys.version.split()[0], sys.executable or "", script_name(), *PREFIXES)

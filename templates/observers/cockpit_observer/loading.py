"""Reports the source that is loaded, the modules that are sought in vain, and the functions that run."""

from __future__ import annotations

import os
import sys

from .callers import IMPORTERS, module_of, package_of
from .installed import report_package
from .log import ROOT, report, version_of, write
from .paths import locate, project_file, project_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import FileFinder, ModuleSpec
    from types import CodeType, FrameType, ModuleType
    from typing import Any

    from .callers import Frame

LOADERS = {"runpy", "_pytest.assertion.rewrite", "_frozen_importlib_external", "importlib._bootstrap_external"}

bootstrap = sys.modules["_frozen_importlib_external"]
# On Python 3.9 to 3.11, the module that marks functions.
marker: ModuleType | None = None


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
        report("version", path, version_of(path))
        if path.startswith(ROOT) and compile_warnings_fail():
            report("warnings-fail", path)


def compile_warnings_fail() -> bool:
    """Whether a filter such as `-W error` is in force. Before 3.12, the compiler also warns of deprecations."""
    filters = getattr(sys.modules.get("warnings"), "filters", ())
    categories = tuple(category for action, _, category, _, _ in filters if action == "error")
    return issubclass(SyntaxWarning, categories) or issubclass(DeprecationWarning, categories)


def is_imported_by_project() -> bool:
    frame: Frame = sys._getframe()
    while frame and (frame.f_globals is globals() or package_of(frame) in IMPORTERS):
        frame = frame.f_back
    return frame is not None and bool(project_file(frame.f_code.co_filename))


def report_missing_module(folder: str, name: str) -> None:
    report("no-module", folder, name)
    if not os.path.join(folder, "").startswith(ROOT) and is_imported_by_project():
        report("missing", os.path.join(folder, f"{name}.py"))
        report("missing", os.path.join(folder, name, "__init__.py"))


def watch_imports() -> None:
    find_spec = bootstrap.FileFinder.find_spec

    def find_and_report(finder: FileFinder, name: str, target: ModuleType | None = None) -> ModuleSpec | None:
        spec: ModuleSpec | None = find_spec(finder, name, target)
        folder = (spec is None or spec.loader is None) and locate(os.path.join(finder.path, ""))
        if folder and spec is None:
            report_missing_module(folder, name.rpartition(".")[2])
        elif folder:
            report("look", os.path.join(folder, name.rpartition(".")[2], "__init__.py"))
        elif spec is None and "." not in name and finder.path.endswith("-packages") and is_imported_by_project():
            report("no-package", os.path.abspath(finder.path), name)
        return spec

    bootstrap.FileFinder.find_spec = find_and_report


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

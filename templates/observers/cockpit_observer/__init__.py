"""Tells `cockpit run` which of the project's functions and files this Python process uses.

Only modules that Python has already loaded are imported in this package: any other would be slow, and would hide a
project module of that name. That includes `typing`, so each module defines `TYPE_CHECKING` for itself.
"""

from __future__ import annotations

import sys

from . import harmless, hdf5, libraries, loading, notebooks, opencv, prose, test_search  # noqa: F401
from .databases import on_database
from .files import on_change, on_list, on_make_folder, on_make_link, on_open
from .installed import report_installation, report_package_folders
from .launches import on_launch, on_spawn, on_subprocess
from .loading import NoBytecode, on_exec, watch_functions, watch_imports
from .log import report, write
from .native import on_import, on_library
from .paths import PREFIXES, project_file
from .probes import on_enter_folder, on_path_needed, on_stat_change, watch_probes
from .stdin import watch_input
from .variables import watch_variables
from .wrapping import watch_libraries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

HANDLERS: dict[str, Callable[..., object]] = {
    "open": on_open,
    "exec": on_exec,
    "import": on_import,
    "os.listdir": on_list,
    "os.scandir": on_list,
    "os.rename": lambda _frame, source, target, *_: on_change("move", source, target),
    "os.link": lambda _frame, source, target, *_: on_change("copy", source, target),
    "os.symlink": lambda _frame, target, link, *_: on_make_link(target, link),
    "os.truncate": lambda _frame, path, _length: on_change("update", path),
    "os.remove": lambda _frame, path, folder: on_change("remove", path) if folder in (-1, None) else None,
    "os.chdir": on_enter_folder,
    "os.chmod": lambda _frame, path, _mode, folder: on_stat_change("set-mode", path, folder),
    "os.utime": lambda _frame, path, _times, _ns, folder: on_stat_change("set-times", path, folder),
    "os.mkdir": lambda _frame, path, *_: on_make_folder(path),
    "os.rmdir": lambda _frame, path, folder: on_path_needed(path, folder),
    "shutil.rmtree": lambda _frame, path, *_: on_change("remove", path),
    "_winapi.CopyFile2": lambda _frame, source, target, *_: on_change("copy", source, target),
    "subprocess.Popen": on_subprocess,
    "os.system": lambda _frame, script: on_launch(script),
    "os.exec": lambda _frame, _program, words, env: on_launch(words, None, env),
    "os.spawn": lambda _frame, _mode, _program, words, env: on_launch(words, None, env),
    "os.posix_spawn": on_spawn,
    "sqlite3.connect": on_database,
    "sqlite3.load_extension": lambda *_: report("unfollowed", "sqlite3"),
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


def script_name() -> str:
    """The script, or the module after `-m`."""
    script, words = getattr(sys, "argv", [""])[0], getattr(sys, "orig_argv", [])
    return str(words[-len(sys.argv)] if script == "-m" and words else script)


def start() -> None:
    if hasattr(sys, "monitoring"):
        watch_functions()
    else:
        from . import marker

        loading.marker = marker
        marker.install(project_file, report, HANDLERS)
    report_package_folders()
    report_installation()
    watch_probes()
    watch_imports()
    watch_variables()
    watch_input()
    watch_libraries()
    sys.addaudithook(audit)
    write("start", "python", sys.version.split()[0], sys.executable or "", script_name(), *PREFIXES)

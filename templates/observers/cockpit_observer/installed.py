"""Reports the installed packages that are used, and where Python looks for them."""

from __future__ import annotations

import os
import sys

from .callers import IMPORTERS, kind_of_listing, package_of, requester
from .log import ROOT, is_file, report, reported, write
from .paths import LIBRARIES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .callers import Frame

# An import system looks for packages that are then not loaded, and `inspect` looks at the file of every module.
PASSERS_BY = {*IMPORTERS, "inspect"}


def report_package(filename: str) -> None:
    if "-packages" + os.sep in filename:
        report("package", os.path.abspath(filename))


def in_packages(target: Any) -> str | None:
    """The absolute path of a folder of packages or of something in one, other than bytecode."""
    try:
        path = os.fsdecode(target)
        is_among_them = "site-packages" in path or "dist-packages" in path
        return os.path.abspath(path) if is_among_them and "__pycache__" not in path else None
    except (TypeError, OSError):
        return None


def report_package_file(path: str) -> None:
    if ("package", path) not in reported and is_file(path):
        report_package(path)


def on_package_open(target: Any, flags: int) -> None:
    """A package is also used without being imported: for its data files, or by a linter that reads its source."""
    path = in_packages(target)
    if path and flags & (os.O_WRONLY | os.O_RDWR):
        report("update", path)
    elif path:
        report_package_file(path)


def on_package_stat(frame: Frame, target: Any) -> None:
    """A type checker whose cache is up to date only asks for the size and time of the source that it rests on."""
    path = in_packages(target)
    if path and path.endswith((".py", ".pyi")) and package_of(requester(frame)) not in PASSERS_BY:
        report_package_file(path)


def on_package_list(frame: Frame, target: Any) -> None:
    """A type checker lists what is installed, and takes whatever is not there for untyped."""
    path = in_packages(target)
    if path and path.endswith("-packages") and kind_of_listing(frame) == "list":
        report("list", path)


def report_package_folders() -> None:
    folders = [os.path.abspath(folder) for folder in sys.path if folder.endswith("-packages")]
    site = sys.modules.get("site")
    # The user's own folder is on the path only once it exists, and then comes before the others.
    if site and site.ENABLE_USER_SITE and site.USER_SITE and site.USER_SITE not in folders:
        folders.insert(0, site.USER_SITE)
    write("package-folders", *folders)


def report_installation() -> None:
    """A summary of all that is installed, by which runs that version 0.1.0 recorded are judged."""
    if os.path.join(sys.prefix, "").startswith(ROOT):
        return
    sites = [folder for folder in sys.path if folder.startswith(LIBRARIES) and folder.endswith("-packages")]
    names = [name for site in sites if os.path.isdir(site) for name in os.listdir(site) if name.endswith("-info")]
    machine = os.uname().nodename if hasattr(os, "uname") else os.environ.get("COMPUTERNAME")
    write("installed", "python", f"{machine} {sys.prefix} {sites}", sys.version, *sorted(names))

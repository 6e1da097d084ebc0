"""Reports the installed packages that are loaded, and where Python looks for them."""

from __future__ import annotations

import os
import sys

from .log import ROOT, report, write
from .paths import LIBRARIES


def report_package(filename: str) -> None:
    if "-packages" + os.sep in filename:
        report("package", os.path.abspath(filename))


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

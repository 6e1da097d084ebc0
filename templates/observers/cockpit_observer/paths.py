"""Tells the project's files from those of Python and its packages."""

from __future__ import annotations

import os
import sys

from .log import ROOT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# The folder that `PYTHONPATH` names.
HERE = os.path.dirname(os.path.dirname(__file__))
PREFIXES = {spelling for prefix in (sys.prefix, sys.base_prefix) for spelling in (prefix, os.path.realpath(prefix))}
LIBRARIES = tuple(os.path.join(prefix, lib, "") for prefix in PREFIXES for lib in ("lib", "lib64", "Lib", "DLLs"))
# No file has a longer path, and following the links in one would take seconds.
PATH_LENGTH_MAX = 4096

project_files: dict[str, str | None] = {}


def locate(target: Any) -> str | None:
    """The absolute path, or None for a descriptor, a library's file or a path that no file can have."""
    try:
        path = os.fsdecode(target)
        if not os.path.isabs(path):
            path = os.path.join(os.getcwd(), path)
    except (TypeError, OSError):
        return None
    if is_library(path) or "\0" in path or len(path) > PATH_LENGTH_MAX:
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


def project_file(filename: str) -> str | None:
    if filename not in project_files:
        path = None if filename.startswith("<") else locate(filename)
        project_files[filename] = path if path and path.startswith(ROOT) else None
    return project_files[filename]

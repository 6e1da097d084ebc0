"""Starts cockpit's observer, and then the user's own module of this name.

Python imports this at start-up. Any Python on the machine may load it, so it
keeps to syntax that all of them read, and has its types in comments.

It lies in the user's repository, where some linters and formatters also search
ignored folders. So it has short lines, and asks those tools to pass it by.
"""

# flake8: noqa
# pylint: skip-file
# isort: skip_file

import os
import sys

HERE = os.path.dirname(__file__)
PACKAGE = "cockpit_observer"


def run_users_sitecustomize():
    # type: () -> None
    """Import the module that this one hides, if there is one."""
    ours = sys.modules.pop(__name__)
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", ours)


def start_observer():
    # type: () -> None
    """Import the observer, whose files end in .hook so that tools miss it."""
    importing = sys.modules["_frozen_importlib_external"]
    loader = importing.SourceFileLoader, [".hook"]
    for folder in HERE, os.path.join(HERE, PACKAGE):
        sys.path_importer_cache[folder] = importing.FileFinder(folder, loader)
    # Where the user keeps no bytecode, each process would compile it again.
    users_choice, sys.dont_write_bytecode = sys.dont_write_bytecode, False
    try:
        __import__(PACKAGE).start()
    finally:
        sys.dont_write_bytecode = users_choice
        del sys.path_importer_cache[HERE]


try:
    if os.environ.get("COCKPIT_RUN_LOG") and sys.version_info >= (3, 9):
        if sys.implementation.name == "cpython":
            start_observer()
finally:
    # Python empties the modules in this table at exit, while the last
    # destructors still need the observer.
    for name in list(sys.modules):
        if name.partition(".")[0] == PACKAGE:
            del sys.modules[name]
    sys.path[:] = [folder for folder in sys.path if folder != HERE]
    run_users_sitecustomize()

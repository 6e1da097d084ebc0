"""Tells from the call stack on whose behalf something is done."""

from __future__ import annotations

from .paths import project_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Optional

    Frame = Optional[FrameType]

# Modules that only pass a request on. What they do counts as done by their caller.
GO_BETWEENS = {
    *("os", "io", "pathlib", "glob", "genericpath", "posixpath", "ntpath", "collections", "_collections_abc"),
    *("tokenize", "linecache", "configparser", "dotenv", "cockpit_observer"),
}
IMPORTERS = {"importlib", "_frozen_importlib", "_frozen_importlib_external", "importlib_metadata", "pkg_resources"}
TEST_RUNNERS = {"_pytest", "unittest"}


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


def kind_of_listing(frame: Frame) -> str:
    """An import system and a test runner act on only some of the names in a folder."""
    module = module_of(requester(frame))
    package = module.partition(".")[0]
    # `importlib.resources` lists data for the project.
    imports = package in IMPORTERS and not module.endswith(".readers")
    if imports:
        return "scan"
    return "collect" if package in TEST_RUNNERS else "list"

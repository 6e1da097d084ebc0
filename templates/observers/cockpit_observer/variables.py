"""Reports the environment variables that are read, and whether the project or a library read them."""

from __future__ import annotations

import os
import sys

from .callers import is_project, module_of, requester
from .log import report
from .wrapping import when_imported, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .wrapping import Call


def watch_variables() -> None:
    environ: Any = type(os.environ)
    get, iterate = environ.__getitem__, environ.__iter__
    # Each name that a module has come across in going through the environment, and has not looked up since.
    being_copied: set[tuple[str, str]] = set()

    def get_and_report(self: Any, name: str) -> Any:
        reader = requester(sys._getframe().f_back)
        if (module_of(reader), name) in being_copied:
            being_copied.discard((module_of(reader), name))
        elif isinstance(name, (str, bytes)):
            report("variable" if is_project(reader) else "library-variable", os.fsdecode(name))
        return get(self, name)

    def iterate_quietly(self: Any) -> Any:
        # Copying the environment for a child is not reading each variable.
        copier = module_of(requester(sys._getframe().f_back))
        being_copied.update((copier, name) for name in iterate(self))
        return iterate(self)

    environ.__getitem__, environ.__iter__ = get_and_report, iterate_quietly


@when_imported("pydantic_settings")
def watch_pydantic_settings(settings: Any) -> None:
    """It looks each field up in a copy of the environment, with a prefix and mostly in any case."""

    def after(call: Call) -> None:
        source = call.arguments[0]
        delimiter = source.env_nested_delimiter
        for _key, name, _is_complex in call.result or ():
            report("variable", name if source.case_sensitive else name.upper())
            for exported in os.environ:
                is_nested = delimiter and exported.lower().startswith(name.lower() + delimiter)
                if is_nested or exported.lower() == name:
                    report("variable", exported)

    wrap(settings.EnvSettingsSource, "_extract_field_info", after=after)

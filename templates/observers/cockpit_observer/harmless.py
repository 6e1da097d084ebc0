"""The few calls by which native code that `native.py` takes for harmless does use a file, or start a program."""

from __future__ import annotations

import os

from .callers import package_of
from .given_paths import follow, paths_in, reads, report_opened, report_read, report_unfollowed, report_use, writes
from .launches import on_launch
from .wrapping import wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .given_paths import Rule
    from .wrapping import Call


def reads_arguments(first_name: str, second_name: str) -> Rule:
    """For a method whose first two parameters are paths."""

    def before(call: Call) -> None:
        for path in paths_in([call.argument(1, first_name), call.argument(2, second_name)]):
            report_read(path)

    return lambda owner, name: wrap(owner, name, before)


def reads_variables(*variables: str) -> Rule:
    """`TZ` may have a colon before its path, or name a zone of the system's."""

    def before(_call: Call) -> None:
        for path in paths_in([os.environ.get(variable, "").removeprefix(":") for variable in variables]):
            if os.sep in path or "TZ" not in variables:
                report_read(path)

    return lambda owner, name: wrap(owner, name, before)


def appends_when_set(owner: Any, name: str) -> None:
    real = getattr(owner, name)

    def set_path(self: Any, value: Any) -> None:
        real.__set__(self, value)
        for path in paths_in(value):
            report_use("append", path)

    setattr(owner, name, property(real.__get__, set_path))


def appends_history(owner: Any, name: str) -> None:
    def before(call: Call) -> None:
        for path in paths_in(call.argument(1, "filename")):
            report_opened(path, "a")

    wrap(owner, name, before)


def starts_tcl(owner: Any, name: str) -> None:
    """Tcl is a language of its own, which can open any file. Matplotlib only draws its windows with it."""

    def before(call: Call) -> None:
        frame = call.caller
        while package_of(frame) == "tkinter":
            frame = frame and frame.f_back
        if package_of(frame) != "matplotlib":
            report_unfollowed("tkinter")

    wrap(owner, name, before)


def launches(owner: Any, name: str) -> None:
    """For the methods of an event loop, whose first parameter makes the protocol."""

    def before(call: Call) -> None:
        words = call.argument(2, "cmd") if name == "subprocess_shell" else call.arguments[2:]
        on_launch(words, call.options.get("cwd"), call.options.get("env"))

    wrap(owner, name, before)


follow(
    "ssl",
    {
        "SSLContext.load_verify_locations": reads_arguments("cafile", "capath"),
        "SSLContext.load_cert_chain": reads_arguments("certfile", "keyfile"),
        "SSLContext.set_default_verify_paths": reads_variables("SSL_CERT_FILE", "SSL_CERT_DIR"),
        "SSLContext.keylog_filename": appends_when_set,
    },
)
follow(
    "readline",
    {
        "read_init_file read_history_file": reads(0),
        "write_history_file": writes(0),
        "append_history_file": appends_history,
    },
)
follow("time", {"tzset": reads_variables("TZ")})
follow("_tkinter", {"create": starts_tcl})
follow("uvloop", {"Loop.subprocess_exec Loop.subprocess_shell": launches})

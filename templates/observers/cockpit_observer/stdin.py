"""Reports a read of standard input, which raises no audit event."""

from __future__ import annotations

import sys

from .log import identity_of, report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def report_input() -> None:
    """With the inode, by which cockpit tells the caller's pipe from one that the run made for this process."""
    identity = identity_of(0)
    if identity:
        report("stdin", str(identity[1]))


def watch_input() -> None:
    raw = getattr(getattr(sys.stdin, "buffer", None), "raw", None)
    if raw is None or raw.isatty():
        return

    def watch(name: str) -> None:
        real = getattr(raw, name)

        def read_and_report(*arguments: Any) -> Any:
            result = real(*arguments)
            if result:
                report_input()
            return result

        setattr(raw, name, read_and_report)

    # Every way of reading `sys.stdin` ends in one of these.
    watch("readinto")
    watch("readall")

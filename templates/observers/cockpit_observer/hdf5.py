"""Reports the files that h5py is given, and those that they lead to."""

from __future__ import annotations

import os

from .given_paths import (
    argument_at,
    follow,
    paths_in,
    report_opened,
    report_unfollowed,
    report_use,
)
from .log import TRACED
from .wrapping import wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .wrapping import Call


def opens_hdf5(owner: Any, name: str) -> None:
    def before(call: Call) -> None:
        target = argument_at(call, 1)
        for path in paths_in(os.fsdecode(target) if isinstance(target, bytes) else target):
            report_opened(path, call.argument(2, "mode") or "r")
        if call.argument(3, "driver") in ("family", "split", "multi"):
            report_unfollowed("h5py")

    wrap(owner, name, before)


def follows_hdf5_links(owner: Any, name: str) -> None:
    """An object may lie in another file, and a data set may be put together from others."""
    checked: set[Any] = set()

    def after(call: Call) -> None:
        found = call.result
        if not hasattr(found, "id") or (found.id.fileno, found.name) in checked:
            return
        checked.add((found.id.fileno, found.name))
        is_linked = found.id.fileno != call.arguments[0].id.fileno
        parts = [path for path, *_ in getattr(found, "external", None) or ()]
        if getattr(found, "is_virtual", False):
            parts += [source.file_name for source in found.virtual_sources()]
        if is_linked:
            report_opened(found.file.filename, found.file.mode)
        if parts:
            report_unfollowed("h5py")
        for part in parts:
            report_use("read", part)
            report_use("read", os.path.join(os.path.dirname(found.file.filename), part))

    if TRACED:
        report_unfollowed("h5py")
    else:
        wrap(owner, name, after=after)


def unfollowed_outside_h5py(owner: Any, name: str) -> None:
    def before(call: Call) -> None:
        if call.caller and not str(call.caller.f_globals.get("__name__")).startswith("h5py."):
            report_unfollowed("h5py")
            for path in paths_in(argument_at(call, 0)):
                report_use("read", path)

    wrap(owner, name, before)


follow(
    "h5py",
    {"File.__init__": opens_hdf5, "Group.__getitem__": follows_hdf5_links, "h5f.open": unfollowed_outside_h5py},
    "h5py",
)

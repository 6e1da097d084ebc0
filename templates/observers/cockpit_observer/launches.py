"""Reports the programs that this process starts."""

from __future__ import annotations

import os

from .callers import module_of, package_of
from .log import write
from .paths import HERE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from .callers import Frame

# Once installed, these ask git for a label in every run of the tests, and no test sees the answer.
LABELLING_PLUGINS = {"pytest_benchmark"}


def on_launch(words: Any, cwd: Any = None, env: Mapping[Any, Any] | None = None) -> None:
    if isinstance(words, (str, bytes)):
        words = ["sh", "-c", words]
    kind = "launch" if env is None or HERE in str(env.get("PYTHONPATH")) else "launch-bare"
    write(kind, os.path.abspath(os.fsdecode(cwd or ".")), *(os.fsdecode(word) for word in words))


def on_subprocess(frame: Frame, _program: object, words: Any, cwd: Any, env: Mapping[Any, Any] | None) -> None:
    on_launch(words, cwd, env)
    while frame and module_of(frame) == "subprocess":
        frame = frame.f_back
    if package_of(frame) in LABELLING_PLUGINS and not isinstance(words, (str, bytes)):
        write("label", *(os.fsdecode(word) for word in words))


def on_spawn(frame: Frame, _program: object, words: Any, env: Mapping[Any, Any] | None) -> None:
    # That module has raised an event of its own for this launch.
    if module_of(frame) != "subprocess":
        on_launch(words, None, env)

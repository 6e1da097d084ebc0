"""Reports the file names that pytest and unittest take for tests, since a new file with such a name is a change."""

from __future__ import annotations

from .log import report
from .wrapping import when_imported, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .wrapping import Call

PYTEST_COLLECTORS = {"python", "doctest"}


def after_collecting(call: Call) -> None:
    """Only now has pytest loaded every `conftest.py`, any of which may collect files of its own choosing."""
    config = call.arguments[0].config
    hooks = config.pluginmanager.hook.pytest_collect_file.get_hookimpls()
    collectors = {hook.plugin_name for hook in hooks}
    if collectors - PYTEST_COLLECTORS:
        report("any-test-name", "")
    patterns = config.getini("python_files") if "python" in collectors else []
    if "doctest" in collectors:
        patterns = [*patterns, *(config.getoption("doctestglob") or ["test*.txt"])]
        if config.getoption("doctestmodules"):
            patterns.append("*.py")
    for pattern in patterns:
        # In pytest's patterns a wildcard also matches a slash.
        report("test-name", pattern.replace("/", "/**/"))


@when_imported("_pytest.main")
def watch_pytest(main: Any) -> None:
    wrap(main.Session, "perform_collect", after=after_collecting)


@when_imported("unittest.loader")
def watch_unittest(loader: Any) -> None:
    def before(call: Call) -> None:
        report("test-name", call.argument(2, "pattern") or "test*.py")

    wrap(loader.TestLoader, "discover", before=before)

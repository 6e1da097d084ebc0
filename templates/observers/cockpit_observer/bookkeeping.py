"""Tells the files that a tool reads for its own bookkeeping from those that the program reads through that tool.

To add a run to its store, the tracker MLflow looks through the runs that are there. To count lines, a coverage
tool reads all the source. Neither affects what the program computes.
"""

from __future__ import annotations

from .callers import module_of, package_of, requester
from .log import report
from .paths import project_file
from .wrapping import when_imported, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from .callers import Frame
    from .wrapping import Call

# The parts of MLflow that look after its store. Other parts copy the program's files, or load them for it.
STORE_MODULES = (
    *("mlflow.store.tracking", "mlflow.store.model_registry", "mlflow.store.db"),
    *("mlflow.tracking._tracking_service.utils", "mlflow.tracking._tracking_service.registry"),
)
# How the names of MLflow's functions start if they add to the store. Any other may answer a question about it.
ADDING = (
    *("log", "_log", "set_", "start_run", "end_run", "_safe_end_run", "create_", "update_", "flush_", "autolog"),
    *("register_model", "get_experiment", "get_artifact_uri", "__init__", "__exit__", "<module>"),
)
# The parts of coverage.py that find and parse source, and that keep the counts.
COUNTING_MODULES = {f"coverage.{name}" for name in ("python", "files", "inorout", "data", "sqldata", "sqlitedb")}
COVERAGE_COMMANDS = ("pytest_cov", "coverage.cmdline", "coverage.sysmon", "coverage.inorout")

# The tools that have been imported. With none, no stack needs looking at.
tools: set[str] = set()


def keeper_of(frame: Frame) -> str | None:
    """Gives "tracker" or "coverage" if such a tool is at work for itself, with no code of the project in between."""
    if not tools:
        return None
    is_in_store = is_counting = False
    entry: Frame = None
    while frame and not project_file(frame.f_code.co_filename):
        module = module_of(frame)
        is_in_store = is_in_store or module.startswith(STORE_MODULES)
        # To run a script, coverage.py reads it in the same way.
        is_counting = (is_counting or module in COUNTING_MODULES) and module != "coverage.execfile"
        if is_counting and module.startswith(COVERAGE_COMMANDS):
            return "coverage"
        if is_in_store and module.startswith("mlflow.utils.autologging_utils"):
            return "tracker"
        if package_of(frame) == "mlflow" and is_public(frame):
            entry = frame
        frame = frame.f_back
    return "tracker" if is_in_store and entry and only_adds(entry) else None


def is_public(frame: FrameType) -> bool:
    """Decorators and other helpers stand between the caller and the function that it called."""
    return not module_of(frame).startswith(("mlflow.utils", "mlflow.telemetry"))


def only_adds(entry: FrameType) -> bool:
    name = entry.f_code.co_name
    # Resuming a run hands the program all that was logged to it.
    resumes = name == "start_run" and entry.f_locals.get("existing_run_id")
    return name.startswith(ADDING) and not resumes


def report_kept(frame: Frame, path: str) -> bool:
    """Reports a path if it is being used for a tool's own bookkeeping, and tells whether it is."""
    keeper = keeper_of(frame)
    if keeper:
        report("kept", path)
    if keeper == "coverage" and module_of(requester(frame)) in ("coverage.python", "coverage.files"):
        report("measured", path)
    return keeper is not None


@when_imported("mlflow")
def watch_mlflow(_mlflow: Any) -> None:
    tools.add("mlflow")


@when_imported("coverage")
def watch_coverage(coverage: Any) -> None:
    def on_verdict(call: Call) -> None:
        if call.argument(1, "fail_under"):
            report("coverage-gate", "")

    tools.add("coverage")
    wrap(coverage.results, "should_fail_under", on_verdict)


@when_imported("pytest_cov.plugin")
def watch_pytest_cov(plugin: Any) -> None:
    """Older versions compare the figure with its limit themselves."""

    def after_start(call: Call) -> None:
        if call.arguments[0].options.cov_fail_under:
            report("coverage-gate", "")

    wrap(plugin.CovPlugin, "start", after=after_start)

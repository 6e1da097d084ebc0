"""Reports the files of SQLite and DuckDB databases, and those that SQL statements name."""

from __future__ import annotations

import os
import sys

from .bookkeeping import keeper_of, report_kept
from .callers import module_of, package_of
from .given_paths import (
    argument_at,
    has_wildcard,
    is_folder,
    note_before_writing,
    paths_in,
    report_opened,
    report_read,
    report_unfollowed,
    report_use,
    report_written,
)
from .log import TRACED, is_file, report
from .paths import locate
from .wrapping import when_imported, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .callers import Frame
    from .wrapping import Call

SQLITE_OK, SQLITE_ATTACH = 0, 24
SQLITE_SIDE_FILES = ("-wal", "-shm", "-journal")

# A text, a quoted name, or a bare name with a dot.
SQL_NAME = r"""'((?:[^']|'')*)'|"([^"]*)"|\$\$(.*?)\$\$|(\w+\.[\w.]+)"""
SQL_READER = r"\b(?:read_\w+|\w+_scan|parquet_\w+|sniff_csv|st_read\w*|glob)\s*\("
SQL_PLAIN_PATH = r"(?:'[^']*'|\"[^\"]*\"|\?|\$\w+)"
SQL_COMPUTED_PATH = rf"{SQL_READER}(?!\s*(?:{SQL_PLAIN_PATH}|\[(?:\s*{SQL_PLAIN_PATH}\s*,?)*\s*\])\s*[,)])"
# These lead to files that the statement does not name, or write a path that it does not spell out.
SQL_UNFOLLOWED = (
    r"file_search_path|\bquery(_table)?\s*\(|\bcopy\b.*\bto\s+[^'\s]|\bimport\s+database|\b(st_read|glob\s*\()"
)
SQL_TARGET = r"(?:\bcopy\b[^;]*?\bto|\bexport\s+database)\s+'([^']*)'"
SQL_ATTACHED = r"\battach\s+(?:or\s+replace\s+)?(?:database\s+)?(?:if\s+not\s+exists\s+)?'(?:\w\w+:)?([^']*)'"


def sqlite_file(database: Any) -> str | None:
    name = os.fsdecode(database or "")
    if name.startswith("file:"):
        from urllib.parse import unquote

        name = unquote(name.removeprefix("file:").removeprefix("//").partition("?")[0])
    return None if name in ("", ":memory:") else locate(name)


def report_sqlite(path: str) -> None:
    # Also under strace, which cannot tell this use of a tracker's database from the tracker's own.
    report("read", path)
    report_use("update", path)
    # What another connection has committed may still be in the log.
    if is_file(path + "-wal"):
        report_opened(path + "-wal", "r+")
    else:
        report_use("look", path + "-wal")


def on_database(frame: Frame, database: Any) -> None:
    path = sqlite_file(database)
    if path and keeper_of(frame):
        report_use("update", path)
        for ending in ("", *SQLITE_SIDE_FILES):
            report_kept(frame, path + ending)
    elif path:
        report_sqlite(path)
    # A connection that `connect` did not make has no authorizer.
    if package_of(frame) != "cockpit_observer":
        report_unfollowed("sqlite3")


def on_sqlite_action(action: int, name: str | None, *_: object) -> int:
    """SQLite asks this about each part of a statement that it prepares."""
    try:
        path = sqlite_file(name) if action == SQLITE_ATTACH else None
        if path:
            report_sqlite(path)
        elif action == SQLITE_ATTACH and name is None:
            report_unfollowed("sqlite3")
    except Exception:
        report_unfollowed("sqlite3")
    return SQLITE_OK


@when_imported("sqlite3")
def watch_sqlite(sqlite3: Any) -> None:
    def after_connecting(call: Call) -> None:
        if call.failed:
            return
        keeper = keeper_of(call.caller)
        # IPython attaches nothing to its history of commands.
        if not keeper and module_of(call.caller) != "IPython.core.history":
            # Threads that share a connection can deadlock in a callback, and strace needs none.
            if call.argument(4, "check_same_thread", True) and not TRACED:
                set_authorizer(call.result, on_sqlite_action)
            else:
                report_unfollowed("sqlite3")
        path = sqlite_file(argument_at(call, 0))
        if not path or keeper != "tracker":
            return

        # The tracker keeps the connection, and may later use it to answer the program's questions.
        def on_statement(_text: str) -> None:
            if not keeper_of(sys._getframe().f_back):
                report_sqlite(path)

        call.result.set_trace_callback(on_statement)

    set_authorizer = sqlite3.Connection.set_authorizer
    wrap(sqlite3.Connection, "set_authorizer", lambda _call: report_unfollowed("sqlite3"))
    wrap(sqlite3, "connect", after=after_connecting)
    sqlite3.dbapi2.connect = sqlite3.connect


def report_sql(call: Call, statement: str, parameters: list[Any]) -> None:
    """Any name in a statement may be a file, which DuckDB and Polars read as if it were a table."""
    import re

    flags = re.IGNORECASE | re.DOTALL
    if re.search(f"{SQL_COMPUTED_PATH}|{SQL_UNFOLLOWED}", statement, flags):
        report_unfollowed("SQL with a computed path")
    targets = paths_in(re.findall(SQL_TARGET, statement, flags))
    note_before_writing(call, targets)
    for path in paths_in(re.findall(SQL_ATTACHED, statement, flags)):
        report_duckdb(path)
        if path != ":memory:":
            report_unfollowed("views in an attached database")
    has_reader = re.search(rf"{SQL_READER}|\b(copy|attach)\b", statement, flags)
    names = ["".join(groups).replace("''", "'") for groups in re.findall(SQL_NAME, statement, flags)]
    named = paths_in([*names, *(parameters if has_reader else ())])
    for path in set(named):
        is_only_written = named.count(path) <= targets.count(path)
        if not is_only_written and may_name_data(path, bool(has_reader)):
            report_read(path)


def may_name_data(name: str, has_reader: bool) -> bool:
    """Without a function that reads files, only a name with a dot can be a file, and no name a folder."""
    if "." in name and (is_file(name) or has_wildcard(name)):
        return True
    return has_reader and (is_file(name) or (is_folder(name) and name.strip("/.") != ""))


def runs_sql(owner: Any, name: str) -> None:
    def before(call: Call) -> None:
        given = [*call.arguments, *call.options.values()]
        texts = [it.query if type(it).__name__ == "Statement" else it for it in given]
        parameters = [list(it.values()) if isinstance(it, dict) else it for it in given]
        statement = ";".join(text for text in texts if isinstance(text, str))
        # `table("data.csv")` takes a name without quotes.
        report_sql(call, f"'{statement}'" if name in ("table", "view") else statement, parameters)

    # A statement may name a data frame by the variable that holds it.
    wrap(owner, name, before, report_written, sees_caller=True)


def report_duckdb(path: str) -> None:
    if not path.startswith(":"):
        report_opened(path, "r+")
        if is_file(path + ".wal"):
            report_opened(path + ".wal", "r+")


def opens_duckdb(owner: Any, name: str) -> None:
    def before(call: Call) -> None:
        for path in paths_in(argument_at(call, 0)):
            report_duckdb(path)
            call.note = is_file(path)
        if "file_search_path" in (call.argument(2, "config") or ()):
            report_unfollowed("duckdb")

    def after(call: Call) -> None:
        # The views and macros that a database holds may read files.
        if call.note and TRACED:
            report_unfollowed("duckdb")
        elif call.note and not call.failed:
            stored = """select sql from duckdb_views() where not internal
                union all select macro_definition from duckdb_functions() where not internal"""
            with call.result.cursor() as cursor:
                for (statement,) in cursor.execute(stored).fetchall():
                    report_sql(call, statement or "", [])

    wrap(owner, name, before, after)

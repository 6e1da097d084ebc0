"""The run's log. Each fact is appended as it happens, so a killed or forked process loses none."""

from __future__ import annotations

import os
import stat

LOG = os.environ["COCKPIT_RUN_LOG"]
ROOT = os.path.join(os.environ.get("COCKPIT_RUN_ROOT", ""), "")
# strace then reports every file. The hook logs what strace cannot know, and what it would have seen without strace.
TRACED = os.environ.get("COCKPIT_RUN_TRACED") == "1"

# Bound now: the program may replace them, and `os` is emptied while the last destructors still run.
real_open, real_write, real_close, getpid = os.open, os.write, os.close, os.getpid
real_stat, real_fstat = os.stat, os.fstat
APPEND = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
reported: set[tuple[str | None, ...]] = set()
LAST_STANDARD_STREAM = 2
# The log's descriptor, and what tells its file from any other.
kept_log: tuple[int, tuple[int, int] | None] = (-1, None)


def identity_of(descriptor: int) -> tuple[int, int] | None:
    try:
        found = real_fstat(descriptor)
    except OSError:
        return None
    return found.st_dev, found.st_ino


def append(record: bytes) -> None:
    global kept_log
    log, identity = kept_log
    # A program may close our descriptor and reuse its number.
    if identity and identity_of(log) == identity:
        real_write(log, record)
        return
    log = real_open(LOG, APPEND)
    try:
        real_write(log, record)
    finally:
        # A program that has closed a standard stream expects that number to be free.
        if log > LAST_STANDARD_STREAM:
            kept_log = log, identity_of(log)
        else:
            real_close(log)


def write(*fields: object) -> None:
    record = "\0".join(map(str, (getpid(), *fields))).replace("\x1e", "") + "\x1e"
    try:
        append(record.encode("utf-8", "surrogateescape"))
    except (OSError, UnicodeError):
        pass  # The run is over, and this process outlived it.


def report(verb: str, subject: str, *details: str) -> None:
    if (verb, subject, *details) in reported:
        return
    # Outside the repository, cockpit cannot tell a file that was read from one that was missing.
    if verb.removeprefix("traced-") not in ("read", "look", "compare") or subject.startswith(ROOT) or is_file(subject):
        write(verb, subject, *details)
    reported.add((verb, subject, *details))


def plain(verb: str) -> str:
    """For a use that strace can explain by itself. Under strace, the record only shows that the hook saw it too."""
    return f"traced-{verb}" if TRACED else verb


def report_plain_read(path: str) -> None:
    report(plain("read"), path)


def version_of(path: str) -> str:
    """A file's size and time, by which cockpit tells whether it was loaded before or after an edit."""
    try:
        found = real_stat(path)
    except OSError:
        return ""
    return f"{found.st_size} {found.st_mtime_ns // 1_000_000}"


def is_file(path: str) -> bool:
    try:
        return stat.S_ISREG(real_stat(path).st_mode)
    except OSError:
        return False

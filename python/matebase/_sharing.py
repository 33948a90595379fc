"""One solver for each choice of settings, the jobs that run on it, and what becomes of both in a forked child."""

import contextlib
import os
import weakref
from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any, NamedTuple

from ._native import Job, Solver
from .errors import _warn

Start = Callable[[Solver], Job]
Hearer = Callable[[Any], object]

# How many solvers stay when no tablebase has them. A bot may open one for Syzygy's calls and one for Gaviota's.
KEPT = 2


class Settings(NamedTuple):
    """A solver's arguments. The folders are absolute, as the program may change its working folder."""

    folder: str | None
    threads: int | None
    memory: int | None
    store: bool
    syzygy: tuple[str, ...]
    build: bool


class Shared:
    """What is solved and proved under some settings, for all tablebases that have them."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.solver = Solver(*settings)

    def forget(self) -> None:
        self.solver = Solver(*self.settings)

    def run(self, start: Start, hear: Hearer | None) -> Any:
        """The reply of a job that has only one."""
        with contextlib.closing(self.replies(start, hear)) as replies:
            return next(replies)

    def replies(self, start: Start, hear: Hearer | None) -> Generator[Any, None, None]:
        """A job's replies. Closing them stops it, and so does an exception from `hear` or from a signal's handler."""
        global _latest
        _latest = [self, *(other for other in _latest if other is not self)][:KEPT]
        received = given = 0
        solver, process = self.solver, os.getpid()
        job = start(solver)
        try:
            while True:
                if process != os.getpid():
                    # The job's thread has stayed in the parent. A new job gives the same replies.
                    solver = self.solver
                    job, process, received = start(solver), os.getpid(), 0
                try:
                    reply = job.reply()
                finally:
                    for note in solver.take_notes():
                        _warn(note)
                if hear is not None and (news := job.news()) is not None:
                    hear(news)
                if reply is not None and (received := received + 1) > given:
                    given = received
                    yield reply
        finally:
            if process == os.getpid():
                job.stop()


_open: weakref.WeakValueDictionary[object, Shared] = weakref.WeakValueDictionary()
# The solvers that have had a job most lately.
_latest: list[Shared] = []


def shared(settings: Settings) -> Shared:
    """The solver for these settings. A folder that has gained or lost a file is opened afresh."""
    changes = [_last_change(folder) for folder in (settings.folder, *settings.syzygy) if folder]
    key = (settings, *changes)
    return _open.get(key) or _open.setdefault(key, Shared(settings))


def _last_change(folder: str) -> int | None:
    try:
        return os.stat(folder).st_mtime_ns
    except OSError:
        return None


def _recover_from_fork() -> None:
    """Only the forking thread lives on, so a solver that was at work may hold its locks for ever."""
    for each in list(_open.values()):
        if each.solver.is_busy():
            each.forget()
        if each.settings.folder:
            _close_write_locks(Path(each.settings.folder))


def _close_write_locks(folder: Path) -> None:
    """The child's copies would keep the right to write tables and proofs taken, even if the parent were killed."""
    for lock in [*folder.glob("*.mtb.part"), *folder.glob("proofs/*.mbp.part")]:
        for descriptor in map(int, os.listdir("/dev/fd")):
            with contextlib.suppress(OSError):
                if os.path.samestat(os.fstat(descriptor), lock.stat()):
                    os.close(descriptor)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_recover_from_fork)

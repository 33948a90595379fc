"""Why there is no answer. Each message names the cause and, where there is one, the cure."""

import functools
import sys
import warnings
from pathlib import Path
from typing import Any


class Error(Exception):
    """The base of all of Matebase's exceptions."""


class InputError(Error, ValueError):
    """A position is unreadable or illegal, or an argument is wrong."""


class LimitError(Error):
    """The position or the material is larger than can be solved or proved."""


class MissingTableError(LimitError):
    """The ending has not been built, and has six men or may not be solved."""


class TableError(Error):
    """A table file is damaged or of a later release, or cannot be read or written."""


class ResourceError(Error):
    """The work does not fit in the memory or on the disk."""


class InternalError(Error):
    """A fault in Matebase itself."""


class ProbeError(Error, KeyError):
    """`probe_wdl`, `probe_dtz` or `probe_dtm` has no answer. It is also python-chess's `MissingTableError`."""

    def __str__(self) -> str:
        # A KeyError would put its message in quotes.
        return Error.__str__(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _probe_error, self.args


def _probe_error(message: str) -> ProbeError:
    """A `ProbeError` that is also the `MissingTableError` of each python-chess module that has been imported."""
    modules = (sys.modules.get(name) for name in ("chess.syzygy", "chess.gaviota"))
    return _with_bases(*(module.MissingTableError for module in modules if module))(message)


@functools.cache
def _with_bases(*bases: type) -> type[ProbeError]:
    return type("ProbeError", (ProbeError, *bases), {"__module__": __name__})


def _warn(note: str) -> None:
    """Gives a warning that names the line of the user's program, however deep in the package the note arises."""
    level, frame = 1, sys._getframe()
    while frame.f_back and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
        level, frame = level + 1, frame.f_back
    warnings.warn(note, stacklevel=level)

"""The calls of `chess.syzygy.Tablebase` and of `chess.gaviota`'s tablebases."""

import abc
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from ._native import Game
from ._positions import Position, read_at_clock_0
from .answers import Category, Result, Value
from .errors import Error, InternalError, ProbeError, _probe_error

if TYPE_CHECKING:
    from ._native import _Board

Self = TypeVar("Self")

WDL: dict[Category | None, int] = {"loss": -2, "blessed-loss": -1, "draw": 0, "cursed-win": 1, "win": 2}
SIGN: dict[Result, int] = {"loss": -1, "draw": 0, "win": 1}


class StandIn(abc.ABC):
    """Each call is for the side to move, ignores the clock, and raises a `ProbeError` if it has no answer."""

    @abc.abstractmethod
    def _look_up(self, position: "Game | _Board", wants_dtz: bool) -> Value: ...

    def probe_wdl(self, board: Position) -> int:
        """2 for a win, 1 for one that the fifty-move rule draws, 0 for a draw, and -1 and -2 for such losses."""
        return WDL[self._at_clock_0(board, False).category]

    def probe_dtz(self, board: Position) -> int:
        """The plies to a capture, a pawn move or mate: negative in a loss, -1 when mated, and 0 in a draw."""
        value = self._at_clock_0(board, True)
        if value.result == "draw":
            return 0
        dtz = getattr(value, "rounded_dtz", None) if value.dtz is None else value.dtz
        if dtz is None:
            raise _probe_error("the DTZ is not known: it is over 100, or its Syzygy file is missing")
        return SIGN[value.result] * (dtz or 1)

    def probe_dtm(self, board: Position) -> int:
        """The plies to mate: negative in a loss, and 0 when mated or in a draw."""
        value = self._at_clock_0(board, False)
        if value.result == "draw" or value.dtz == 0:
            return 0
        if value.dtm is None:
            raise _probe_error("only Syzygy files hold the position, and they have no distance to mate")
        return SIGN[value.result] * value.dtm

    def get_wdl(self, board: Position, default: int | None = None) -> int | None:
        """As `probe_wdl`, with `default` for no answer."""
        return _or_default(self.probe_wdl, board, default)

    def get_dtz(self, board: Position, default: int | None = None) -> int | None:
        """As `probe_dtz`, with `default` for no answer."""
        return _or_default(self.probe_dtz, board, default)

    def get_dtm(self, board: Position, default: int | None = None) -> int | None:
        """As `probe_dtm`, with `default` for no answer."""
        return _or_default(self.probe_dtm, board, default)

    def close(self) -> None:  # noqa: B027
        """Does nothing: what is solved stays for the next tablebase with these settings. `forget` frees it."""

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _at_clock_0(self, board: Position, wants_dtz: bool) -> Value:
        try:
            return self._look_up(read_at_clock_0(board), wants_dtz)
        except InternalError:
            raise
        except Error as error:
            raise _probe_error(str(error)) from error


def _or_default(probe: Callable[[Position], int], board: Position, default: int | None) -> int | None:
    try:
        return probe(board)
    except ProbeError:
        return default

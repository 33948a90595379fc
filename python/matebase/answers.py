"""The answers, with the names and values of the command's JSON. Distances are plies."""

import functools
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

from ._diagrams import rule_note, svg
from ._native import verdict

Result = Literal["win", "draw", "loss"]
Category = Literal["win", "cursed-win", "draw", "blessed-loss", "loss"]
Source = Literal["table", "syzygy", "proof"]


@dataclass(frozen=True)
class Value:
    """A value for the side to move, or for a move's mover. Only `category` counts the clock. A draw has no distances.

    Syzygy files give no `dtm`. Where they round the DTZ, `dtz` is `None`, and near the clock's end `category` may be.
    """

    result: Result
    dtm: int | None
    dtz: int | None
    category: Category | None


@dataclass(frozen=True)
class SyzygyValue(Value):
    """A value from Syzygy files. `rounded_dtz` stands in for `dtz` where that may be one ply short."""

    rounded_dtz: int | None = None


@dataclass(frozen=True)
class Move(Value):
    """A move, with its value for the mover. `repetition` says that `category` is a draw by the game's history."""

    uci: str
    san: str
    dtm50: int | None = None
    rounded_dtz: int | None = None
    repetition: bool = False


@dataclass(frozen=True)
class Answer(Value):
    """A position's value, and its moves.

    `best` is in SAN, and `moves` has the best first. `dtm50`, `best50` and `line` are `None` unless asked for.
    """

    fen: str
    best: list[str]
    moves: list[Move]
    only_move: bool = False
    mutual_zugzwang: bool = False
    dtm50: int | None = None
    best50: list[str] | None = None
    line: list[str] | None = None
    rounded_dtz: int | None = None
    repetition: bool = False
    source: Source = "table"
    # The command's words, which `probe` sets. The fields cannot give them, as `best` may mate later than `dtm` says.
    _caption: ClassVar[list[str]] = []

    def _repr_svg_(self) -> str:
        plain = [verdict(self.fen, self.result, self.result, None), rule_note(self.result, self.category)]
        return svg(self.fen, *(self._caption or plain))


@dataclass(frozen=True)
class ProvedMove:
    uci: str
    san: str
    at_least: Result
    at_most: Result
    category: Category | None = None


@dataclass(frozen=True)
class Check:
    """The check of a proof. `complete` says that every defence was followed, and not just a sample."""

    complete: bool
    positions: int


@dataclass(frozen=True)
class Proof:
    """What is proved of a position.

    `result` is `None` unless the bounds meet. `move` achieves `at_least`, and `defence` resists in a loss.
    Only `category` and `in_time` count the clock and the history. `moves` and `line` are `None` unless asked for.
    """

    fen: str
    result: Result | None
    at_least: Result
    at_most: Result
    move: str | None
    in_time: bool
    moves: list[ProvedMove] | None = None
    category: Category | None = None
    defence: str | None = None
    line: list[str] | None = None
    source: Source = "proof"
    mate_in: int | None = None
    mate_in_at_most: int | None = None
    check: Check | None = None

    def _repr_svg_(self) -> str:
        bounds = verdict(self.fen, self.at_least, self.at_most, None)
        return svg(self.fen, bounds, rule_note(self.result, self.category), f"By {self.move}" if self.move else "")


@dataclass(frozen=True)
class Listed(Value):
    fen: str

    def _repr_svg_(self) -> str:
        # A listed position's clock is at 0, so only a mate of over 100 plies can be delayed.
        proviso = ", with the clock ignored" if (self.dtm or 0) > 100 else ""
        words = verdict(self.fen, self.result, self.result, self.dtm) + proviso
        return svg(self.fen, words, rule_note(self.result, self.category))


class Found(list[Listed]):
    """The positions that a search lists. `total` counts all matches."""

    total: int


@dataclass(frozen=True)
class Counts:
    """An ending's positions with one side to move."""

    wins: int
    draws: int
    losses: int
    longest_win: int | None
    longest_win_fen: str | None


@dataclass(frozen=True)
class Stats:
    """An ending's counts, by the side to move. White is the side that `material` names first."""

    material: str
    white: Counts
    black: Counts


# The functions below read what the native module gives: the JSON's fields, or for a value a tuple.


@functools.cache
def _value(fields: tuple[Any, ...]) -> Value:
    """A value, cached: there are few different ones, and to make an object takes longer than to probe."""
    result, dtm, dtz, category, rounded_dtz, is_syzygy = fields
    return SyzygyValue(result, dtm, dtz, category, rounded_dtz) if is_syzygy else Value(result, dtm, dtz, category)


def _answer(fields: dict[str, Any], caption: list[str]) -> Answer | Proof:
    if fields["source"] == "proof":
        return _proof(fields)
    for value in [fields, *fields["moves"]]:
        value.setdefault("dtm", None)
    fields["moves"] = [Move(**move) for move in fields["moves"]]
    answer = Answer(**fields)
    object.__setattr__(answer, "_caption", caption)
    return answer


def _proof(fields: dict[str, Any]) -> Proof:
    if "moves" in fields:
        fields["moves"] = [ProvedMove(**move) for move in fields["moves"]]
    if "check" in fields:
        fields["check"] = Check(**fields["check"])
    return Proof(**fields)


def _stats(fields: dict[str, Any]) -> Stats:
    return Stats(fields["material"], Counts(**fields["white"]), Counts(**fields["black"]))

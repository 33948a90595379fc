"""Maps and corresponding squares, with the names and values of the JSON of `matebase map`."""

from dataclasses import dataclass, field
from typing import Any

from .answers import Result


@dataclass(frozen=True)
class MapSquare:
    """The side to move's result, ignoring the clock. `result` is `None` unless the bounds meet. `dtm` is in plies."""

    result: Result | None
    at_least: Result
    at_most: Result
    dtm: int | None = None


@dataclass(frozen=True)
class Map:
    """The result with one man on each square.

    `man` is a letter of the FEN. `squares` is by name, and leaves out those on which he would stand illegally.
    """

    fen: str
    man: str
    squares: dict[str, MapSquare]
    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Correspondence:
    """The corresponding squares of the two kings.

    The `pairs` are mutual zugzwangs, with White's king first. `open` counts the placements that are not settled.
    """

    fen: str
    pairs: list[tuple[str, str]]
    open: int
    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


def _map(fields: dict[str, Any], svg: str) -> Map:
    squares = {
        name: MapSquare(**{"at_least": square["result"], "at_most": square["result"]} | square)
        for name, square in fields["squares"].items()
    }
    return Map(fields["fen"], fields["man"], squares, svg)


def _correspondence(fields: dict[str, Any], svg: str) -> Correspondence:
    return Correspondence(fields["fen"], [(white, black) for white, black in fields["pairs"]], fields["open"], svg)

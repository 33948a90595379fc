from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Literal, Protocol, TypeAlias, final, overload

from .answers import Answer, Found, Proof, Result, Stats, Value

__all__ = ["Tablebase", "__version__", "run_command"]
__version__: str

class _Board(Protocol):
    """A `chess.Board`, named so that python-chess need not be installed."""

    def clean_castling_rights(self) -> int: ...
    def has_legal_en_passant(self) -> bool: ...

_Position: TypeAlias = str | _Board
_Folder: TypeAlias = str | PathLike[str]
_Progress: TypeAlias = Callable[[str, float], object]

@final
class Tablebase:
    def __new__(
        cls,
        folder: _Folder | None = None,
        threads: int | None = None,
        *,
        memory: int | None = None,
        store: bool = True,
        syzygy: _Folder | Iterable[_Folder] | None = None,
        build: bool = True,
    ) -> Tablebase: ...
    def value(self, position: _Position, *, progress: _Progress | None = None) -> Value: ...
    @overload
    def values(
        self,
        positions: Iterable[_Position],
        *,
        return_exceptions: Literal[False] = False,
        progress: _Progress | None = None,
    ) -> list[Value]: ...
    @overload
    def values(
        self, positions: Iterable[_Position], *, return_exceptions: bool, progress: _Progress | None = None
    ) -> Sequence[Value | Exception]: ...
    @overload
    def probe(
        self,
        position: _Position,
        *,
        line: bool = False,
        dtm50: bool = False,
        prove: None = None,
        progress: _Progress | None = None,
    ) -> Answer: ...
    @overload
    def probe(
        self,
        position: _Position,
        *,
        line: bool = False,
        dtm50: bool = False,
        prove: float | None,
        progress: _Progress | None = None,
    ) -> Answer | Proof: ...
    def prove(
        self,
        position: _Position,
        *,
        time: float = 60.0,
        moves: bool = False,
        line: bool = False,
        check: bool = False,
        progress: Callable[[Proof], object] | None = None,
    ) -> Proof: ...
    def build(self, *materials: str, men: int | None = None, progress: _Progress | None = None) -> None: ...
    def find(
        self,
        material: str,
        *,
        turn: Literal["w", "b"] | None = None,
        result: Result | None = None,
        mate_in: int | None = None,
        at: str | None = None,
        promotes: str | None = None,
        mutual_zugzwang: bool = False,
        only_move: bool = False,
        limit: int = 20,
        random: int | None = None,
        progress: _Progress | None = None,
    ) -> Found: ...
    def stats(self, material: str, *, progress: _Progress | None = None) -> Stats: ...

def run_command(program: str | PathLike[str], arguments: Sequence[str]) -> int: ...

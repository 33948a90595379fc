"""The class `Tablebase`."""

from __future__ import annotations

import contextlib
import operator
import os
import secrets
from collections.abc import Callable, Generator, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from . import _positions
from ._native import Batch, Game, Search
from ._positions import Position
from ._sharing import Hearer, Settings, shared
from ._stand_in import StandIn
from .answers import Answer, Found, Listed, Proof, Result, Stats, Value, _answer, _proof, _stats, _value
from .errors import InputError, _warn
from .maps import Correspondence, Map, _correspondence, _map

if TYPE_CHECKING:
    from ._native import _Board

Folder: TypeAlias = str | os.PathLike[str]
Progress: TypeAlias = Callable[[str, float], object]

LARGEST = (1 << 64) - 1
LONGEST_MATE = (1 << 16) - 1


class Tablebase(StandIn):
    """Answers positions of up to five men exactly, solving what it lacks, and proves larger ones.

    Without a `folder` it touches no file, and solves only what a position can reach. With one it reads the tables
    there, and stores each that it lacks, unless `store` is false. `syzygy` is a folder of Syzygy files, or several.
    If `build` is false, no answer solves a missing table. `memory` is in bytes.

    Threads may share it, and it pickles as its settings. Tablebases with equal settings share what is solved.
    """

    def __init__(
        self,
        folder: Folder | None = None,
        threads: int | None = None,
        *,
        memory: int | None = None,
        store: bool = True,
        syzygy: Folder | Iterable[Folder] | None = None,
        build: bool = True,
    ) -> None:
        folders = [syzygy] if isinstance(syzygy, str | os.PathLike) else syzygy or []
        settings = Settings(
            folder=None if folder is None else _absolute("folder", folder),
            threads=_optional("threads", threads, least=1),
            memory=_optional("memory", memory),
            store=bool(store),
            syzygy=tuple(_absolute("syzygy", folder) for folder in folders),
            build=bool(build),
        )
        self._shared = shared(settings)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_shared": self._shared.settings._asdict()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _shared=shared(Settings(**state["_shared"])))

    def value(self, position: Position, *, progress: Progress | None = None) -> Value:
        """The position's value for the side to move, with no history. This is the call for a search."""
        return self._look_up(_positions.read(position), True, progress)

    @overload
    def values(
        self,
        positions: Iterable[Position],
        *,
        return_exceptions: Literal[False] = False,
        progress: Progress | None = None,
    ) -> list[Value]: ...
    @overload
    def values(
        self, positions: Iterable[Position], *, return_exceptions: bool, progress: Progress | None = None
    ) -> Sequence[Value | Exception]: ...
    def values(
        self, positions: Iterable[Position], *, return_exceptions: bool = False, progress: Progress | None = None
    ) -> Sequence[Value | Exception]:
        """The values of many positions, worked out on all threads.

        The first that has none raises its error, with its index. With `return_exceptions`, errors stand in the list.
        """
        if isinstance(positions, str):
            raise TypeError("values takes many positions, and value one")

        def failed(place: int, error: Exception) -> Exception:
            if return_exceptions:
                return error
            raise type(error)(f"positions[{place}]: {error}") from None

        batch = Batch()
        refusals: list[Exception | None] = []
        for place, position in enumerate(positions):
            try:
                batch.add(_positions.read(position))
                refusals.append(None)
            except Exception as error:
                refusals.append(failed(place, error))
        found = iter(self._shared.run(lambda solver: solver.values(batch), _hearer(progress)))
        replies = enumerate(refusal or next(found) for refusal in refusals)
        return [failed(place, reply) if isinstance(reply, Exception) else _value(reply) for place, reply in replies]

    @overload
    def probe(
        self,
        position: Position,
        *,
        line: bool = False,
        dtm50: bool = False,
        prove: None = None,
        progress: Progress | None = None,
    ) -> Answer: ...
    @overload
    def probe(
        self,
        position: Position,
        *,
        line: bool = False,
        dtm50: bool = False,
        prove: float | None,
        progress: Progress | None = None,
    ) -> Answer | Proof: ...
    def probe(
        self,
        position: Position,
        *,
        line: bool = False,
        dtm50: bool = False,
        prove: float | None = None,
        progress: Progress | None = None,
    ) -> Answer | Proof:
        """The values of the position and of every move, as `matebase probe --json` gives them. The history counts.

        With `prove`, a position beyond the tables is proved for up to so many seconds, and the answer is a `Proof`.
        """
        game = _positions.read_with_history(position)
        if known := self._shared.solver.known_answer(game, line, dtm50):
            return _answer(*known)
        solved, note = self._shared.run(lambda solver: solver.probe(game, line, dtm50, prove), _hearer(progress))
        if note:
            _warn(note)
        return _answer(*solved)

    def prove(
        self,
        position: Position,
        *,
        time: float = 60.0,
        moves: bool = False,
        line: bool = False,
        check: bool = False,
        keep: bool = False,
        progress: Callable[[Proof], object] | None = None,
    ) -> Proof:
        """What can be proved of a position in `time` seconds.

        `progress` is called with the proof so far. What is proved stays in memory for the next call; with
        `keep`, it also stays in the table folder, and so does unfinished work.
        """
        game = _positions.read_with_history(position)
        hear = None if progress is None else lambda fields: progress(_proof(fields))
        return _proof(self._shared.run(lambda solver: solver.prove(game, time, moves, line, check, keep), hear))

    def map(
        self, position: Position, square: str | int, *, time: float = 60.0, progress: Progress | None = None
    ) -> Map:
        """The result with the man from `square` on each square. That is a name, or a number as in `chess.E4`.

        Up to five men are solved. With more, all proofs together take at most `time` seconds.
        """
        if not isinstance(square, str):
            rank, file = divmod(_whole("square", square, 0, 63), 8)
            square = f"{'abcdefgh'[file]}{rank + 1}"
        given = _positions.read(position)
        return _map(*self._shared.run(lambda solver: solver.map(given, square, time), _hearer(progress)))

    def corresponding(
        self, position: Position, *, time: float = 60.0, progress: Progress | None = None
    ) -> Correspondence:
        """The mutual zugzwangs of the two kings, with all other men staying. `time` is as for `map`."""
        given = _positions.read(position)
        return _correspondence(*self._shared.run(lambda solver: solver.map(given, None, time), _hearer(progress)))

    def build(self, *materials: str, men: int | None = None, progress: Progress | None = None) -> None:
        """Solves these endings whole, or all of up to so many `men`, with all that they need.

        The tables are stored in the folder, or else kept in memory.
        """
        men = _optional("men", men)
        self._shared.run(lambda solver: solver.build(materials, men), _hearer(progress))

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
        progress: Progress | None = None,
    ) -> Found:
        """An ending's positions of some kind, with their values. The arguments are the options of `matebase find`."""
        mate_in = _optional("mate_in", mate_in, 1, LONGEST_MATE)
        limit, random = _whole("limit", limit), _optional("random", random)
        search = Search(material, turn, result, mate_in, at, promotes, mutual_zugzwang, only_move, limit, random)
        found = Found()

        def list_all() -> Generator[Listed, None, None]:
            found.total = yield from self._search(search, progress)

        found.extend(list_all())
        return found

    def sample(
        self,
        material: str,
        limit: int | None = None,
        *,
        seed: int | None = None,
        turn: Literal["w", "b"] | None = None,
        result: Result | None = None,
        mate_in: int | None = None,
        at: str | None = None,
        promotes: str | None = None,
        mutual_zugzwang: bool = False,
        only_move: bool = False,
        progress: Progress | None = None,
    ) -> Generator[Listed, None, int]:
        """Streams an ending's positions with their values, drawn evenly from the whole board, and none twice.

        It ends at `limit`, or with the last. One `seed` always gives one order; with none, each call has its own.
        """
        mate_in = _optional("mate_in", mate_in, 1, LONGEST_MATE)
        limit = LARGEST if limit is None else _whole("limit", limit)
        seed = secrets.randbits(64) if seed is None else _whole("seed", seed)
        search = Search(material, turn, result, mate_in, at, promotes, mutual_zugzwang, only_move, limit, seed)
        return self._search(search, progress)

    def stats(self, material: str, *, progress: Progress | None = None) -> Stats:
        """Counts an ending's wins, draws and losses, as `matebase stats --json` does."""
        return _stats(self._shared.run(lambda solver: solver.stats(material), _hearer(progress)))

    def add_directory(self, directory: Folder, *, load_wdl: bool = True, load_dtz: bool = True) -> int:
        """Also answers from the Syzygy files in this folder, and gives their number. It need not have any, or exist."""
        folder, settings = _absolute("directory", directory), self._shared.settings
        suffixes = [".rtbw"] * load_wdl + [".rtbz"] * load_dtz
        files = sum(path.suffix in suffixes for path in Path(folder).glob("*.rtb?"))
        if files and folder not in settings.syzygy:
            self._shared = shared(settings._replace(syzygy=(*settings.syzygy, folder)))
        return files

    def forget(self) -> None:
        """Frees all that is solved and proved in memory, for every tablebase with these settings."""
        self._shared.forget()

    def _look_up(self, position: Game | _Board, wants_dtz: bool, progress: Progress | None = None) -> Value:
        fields = self._shared.solver.known_value(position, wants_dtz)
        return _value(fields or self._solve(position, wants_dtz, progress))

    def _solve(self, position: Game | _Board, wants_dtz: bool, progress: Progress | None) -> Any:
        return self._shared.run(lambda solver: solver.value(position, wants_dtz), _hearer(progress))

    def _search(self, search: Search, progress: Progress | None) -> Generator[Listed, None, int]:
        """Yields a search's positions, and returns the number of all matches."""
        total: int | None = None
        with contextlib.closing(self._shared.replies(lambda solver: solver.search(search), _hearer(progress))) as job:
            while total is None:
                positions, total = next(job)
                yield from (Listed(**fields) for fields in positions)
        return total


def open_tablebase(
    directory: Folder | None = None, *, load_wdl: bool = True, load_dtz: bool = True, max_fds: int | None = None
) -> Tablebase:
    """Stands in for the functions of this name in `chess.syzygy` and `chess.gaviota`. It needs and writes no file.

    Syzygy files in `directory` answer what cannot be solved on the spot. `max_fds` has no effect: few files are open.
    """
    tablebase = Tablebase()
    if directory:
        tablebase.add_directory(directory, load_wdl=load_wdl, load_dtz=load_dtz)
    return tablebase


def _hearer(progress: Progress | None) -> Hearer | None:
    """Hears the news of a job that solves: the ending at hand, and the share that is done."""
    return None if progress is None else lambda news: progress(*news)


def _whole(name: str, number: int, least: int = 0, most: int = LARGEST) -> int:
    number = operator.index(number)
    if number < least:
        raise InputError(f"{name}: it must be at least {least}, and is {number}")
    if number > most:
        raise InputError(f"{name}: it must be at most {most}, and is {number}")
    return number


def _optional(name: str, number: int | None, least: int = 0, most: int = LARGEST) -> int | None:
    return None if number is None else _whole(name, number, least, most)


def _absolute(name: str, folder: Folder) -> str:
    if not os.fspath(folder):
        raise InputError(f"{name}: the path is empty")
    return str(Path(folder).absolute())

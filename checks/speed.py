"""The benchmark's suite `python`: `value` beside python-chess's `probe_dtz`. Its argument is a Syzygy folder."""

import sys
import tempfile
import time

import chess
import chess.syzygy

import matebase

# Few enough for their rows to stay in the cache.
POSITIONS = 1000


def microseconds(probe_all, positions):
    """For each position, in the quickest of three passes. The first fills the caches."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        probe_all(positions)
        times.append(time.perf_counter() - start)
    return 1e6 * min(times) / len(positions)


def each(probe):
    return lambda positions: [probe(position) for position in positions]


print("\n| Ending | `probe_dtz` | `value` of a board | Ratio | Of a FEN | In `values` |\n|---|--:|--:|--:|--:|--:|")
with tempfile.TemporaryDirectory() as folder, chess.syzygy.open_tablebase(sys.argv[1]) as peer:
    ours = matebase.Tablebase(folder, threads=2)
    for ending in sys.argv[2:]:
        fens = [listed.fen for listed in ours.find(ending, random=1, limit=POSITIONS)]
        boards = [chess.Board(fen) for fen in fens]
        for board, value in zip(boards, ours.values(boards), strict=True):
            assert (peer.probe_dtz(board) > 0) == (value.result == "win"), board
        theirs = microseconds(each(peer.probe_dtz), boards)
        board = microseconds(each(ours.value), boards)
        fen = microseconds(each(ours.value), fens)
        batch = microseconds(ours.values, boards)
        print(f"| {ending} | {theirs:.0f} µs | {board:.1f} µs | {theirs / board:.0f} | {fen:.1f} µs | {batch:.1f} µs |")

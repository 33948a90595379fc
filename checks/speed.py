"""The benchmark's suite `python`: our probes beside python-chess's. It takes a Syzygy folder, and endings."""

import sys
import tempfile
import time

import chess
import chess.syzygy

import matebase

# Few enough for their rows to stay in the cache.
POSITIONS = 1000


def microseconds(probe_all, positions):
    """The time for one position, in the quickest of three passes. The first pass fills the caches."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        probe_all(positions)
        times.append(time.perf_counter() - start)
    return 1e6 * min(times) / len(positions)


def each(probe):
    return lambda positions: [probe(position) for position in positions]


print("\n| Ending | python-chess | `probe_dtz` | Ratio | `value` of a board | Of a FEN | In `values` |")
print("|---|--:|--:|--:|--:|--:|--:|")
with tempfile.TemporaryDirectory() as folder, chess.syzygy.open_tablebase(sys.argv[1]) as peer:
    ours = matebase.Tablebase(folder, threads=2)
    for ending in sys.argv[2:]:
        fens = [listed.fen for listed in ours.find(ending, random=1, limit=POSITIONS)]
        boards = [chess.Board(fen) for fen in fens]
        for board in boards:
            # Syzygy's files may be a ply short.
            assert abs(ours.probe_dtz(board) - peer.probe_dtz(board)) <= 1, board
        theirs = microseconds(each(peer.probe_dtz), boards)
        stand_in = microseconds(each(ours.probe_dtz), boards)
        calls = [(each(ours.value), boards), (each(ours.value), fens), (ours.values, boards)]
        others = " | ".join(f"{microseconds(*call):.1f} µs" for call in calls)
        print(f"| {ending} | {theirs:.0f} µs | {stand_in:.1f} µs | {theirs / stand_in:.0f} | {others} |")

"""The installed package in worker processes, and in programs that fork or exit while it works."""

import copy
import itertools
import multiprocessing
import pickle
import subprocess
import sys
import textwrap
from pathlib import Path

import chess.syzygy
import pytest
from positions import ENDLESS, SLOW

import matebase

ROOK = "k7/8/2K5/8/8/8/8/7R w"
QUEEN = "8/8/1QK2kr1/8/8/8/8/8 w"
PRELUDE = f"""
import itertools, multiprocessing, os, sys, threading, time, warnings
import chess, matebase
warnings.filterwarnings("ignore", category=DeprecationWarning)
ROOK, QUEEN, SLOW, ENDLESS = {ROOK!r}, {QUEEN!r}, {SLOW!r}, {ENDLESS!r}
busy = threading.Event()

def in_background(work):
    threading.Thread(target=work, daemon=True).start()
    busy.wait()
"""


def run(program: str, *arguments: object) -> str:
    """What the program prints, until all its processes have ended."""
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(program), *map(str, arguments)]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout.strip()


@pytest.mark.parametrize("method", ["spawn", "forkserver", "fork"])
def test_workers_answer_and_their_errors_come_back(method: str, tmp_path: Path) -> None:
    tablebase = matebase.Tablebase(tmp_path, threads=1)
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert [value.dtm for value in pool.map(tablebase.value, [ROOK, QUEEN, chess.Board(QUEEN)])] == [3, 45, 45]
        assert pool.apply(tablebase.probe, [QUEEN]) == tablebase.probe(QUEEN)
        assert pool.apply(tablebase.find, ["KRvK"]).total == tablebase.find("KRvK").total
        with pytest.raises(matebase.InputError, match="holds no FEN"):
            pool.apply(tablebase.value, ["nonsense"])
        with pytest.raises(chess.syzygy.MissingTableError, match="castling"):
            pool.apply(tablebase.probe_wdl, [chess.Board()])
    assert (tmp_path / "KQvKR.mtb").exists()


def test_a_pickle_holds_the_settings_and_nothing_solved(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    stored = matebase.Tablebase("tables", build=False)
    stored.build("KRvK")
    pickles = [pickle.dumps(each) for each in (stored, matebase.Tablebase(memory=1 << 20))]
    assert max(map(len, pickles)) < 400 and copy.deepcopy(stored).value(ROOK).dtm == 3
    monkeypatch.chdir("/")
    said = run(
        """
        import pickle
        for given in sys.argv[1:]:
            values = pickle.loads(bytes.fromhex(given)).values([ROOK, QUEEN], return_exceptions=True)
            print(*(type(value).__name__ for value in values))
        """,
        *(each.hex() for each in pickles),
    )
    assert said.splitlines() == ["Value MissingTableError", "ResourceError ResourceError"]


@pytest.mark.parametrize(
    "call",
    [
        "tablebase.value(SLOW, progress=tell)",
        "tablebase.values([SLOW] * 200, progress=tell)",
        "tablebase.build('KRPvKR', progress=tell)",
        "tablebase.prove(ENDLESS, time=600, progress=tell)",
    ],
)
def test_a_child_that_is_forked_during_work_solves_and_proves(call: str) -> None:
    said = run(f"""
        tablebase = matebase.Tablebase(threads=1)
        tell = lambda *news: busy.set()
        in_background(lambda: {call})

        def ask():
            five_men = tablebase.value("7k/8/8/8/8/8/8/QQQ1K3 b")
            print(five_men.result, tablebase.value(QUEEN).dtm, tablebase.prove("7k/ppp5/8/PPP5/8/8/8/7K w").move)

        child = multiprocessing.get_context("fork").Process(target=ask)
        child.start()
        child.join()
    """)
    assert said == "loss 45 b6"


def test_a_child_keeps_what_an_idle_parent_has_solved() -> None:
    said = run("""
        tablebase = matebase.Tablebase(build=False)
        tablebase.build("KRvK")
        if os.fork() == 0:
            print(tablebase.value(ROOK).dtm)
    """)
    assert said == "3"


def test_a_child_stores_the_table_that_its_parent_died_over(tmp_path: Path) -> None:
    said = run(
        """
        tablebase = matebase.Tablebase(sys.argv[1], threads=1)

        def fork_and_die(ending, share):
            if os.path.exists(f"{sys.argv[1]}/KNNNvK.mtb.part.new") and not busy.is_set():
                busy.set()
                if os.fork():
                    os._exit(0)

        tablebase.build("KNNNvK", progress=fork_and_die)
        print(busy.is_set())
        """,
        tmp_path,
    )
    assert said == "True" and (tmp_path / "KNNNvK.mtb").exists()


def test_a_child_does_not_hold_the_lock_of_a_proof_that_its_parent_keeps(tmp_path: Path) -> None:
    said = run(
        """
        import glob
        tablebase = matebase.Tablebase(sys.argv[1], threads=1)
        long_proof = lambda: tablebase.prove(ENDLESS, keep=True)
        threading.Thread(target=long_proof, daemon=True).start()
        while not (locks := glob.glob(f"{sys.argv[1]}/proofs/*.part")):
            time.sleep(0.01)

        def holds_lock():
            return any(os.path.exists(fd) and os.path.samefile(fd, locks[0]) for fd in glob.glob("/dev/fd/*"))

        if os.fork():
            os.wait()
        print(holds_lock(), flush=True)
        os._exit(0)
        """,
        tmp_path,
    )
    assert said.split() == ["False", "True"]


def test_a_sample_goes_on_in_a_forked_child() -> None:
    said = run("""
        stream = matebase.Tablebase().sample("KRvK", 9000, seed=4)
        next(stream)
        if child := os.fork():
            os.waitpid(child, 0)
        print(list(stream)[-1].fen, flush=True)
    """)
    [last] = itertools.islice(matebase.Tablebase().sample("KRvK", seed=4), 8999, 9000)
    assert said.splitlines() == [last.fen] * 2


@pytest.mark.parametrize(
    "work",
    [
        "tablebase.prove(ENDLESS, progress=spin)",
        "tablebase.value(SLOW, progress=spin)",
        "tablebase.value(SLOW, progress=lambda *news: busy.set())",
        "tablebase.values(spin() for _ in range(9))",
        "[(tablebase.probe(chess.Board(ROOK)), busy.set()) for _ in itertools.count()]",
        "[busy.set() for _ in tablebase.sample('KQvKR')]",
    ],
)
def test_an_exit_while_a_daemon_thread_works_is_clean(work: str) -> None:
    run(f"""
        def spin(*news):
            busy.set()
            while True:
                time.sleep(0.001)

        class SlowToEnd:
            def __del__(self, sleep=time.sleep):
                sleep(0.2)

        # This gives the thread time to wake while Python is ending.
        sys.modules["slow_to_end"] = SlowToEnd()
        tablebase = matebase.Tablebase(threads=1)
        in_background(lambda: {work})
    """)


def test_a_thread_that_the_system_refuses_is_a_resource_error() -> None:
    said = run("""
        # No machine has room for such a stack.
        os.environ["RUST_MIN_STACK"] = str(1 << 60)
        try:
            matebase.Tablebase().value(ROOK)
        except matebase.ResourceError as error:
            print(error)
    """)
    assert said.startswith("the system refused")


def test_an_exit_with_a_sample_half_read_is_clean() -> None:
    assert run("stream = matebase.Tablebase().sample('KRvK'); print(next(stream).fen.count('/'))") == "7"

"""Loads `serve` with wrk on loopback, and checks that it stays level and keeps answering.

    python3 checks/load.py BINARY [--seconds 50] [--tables FOLDER]

Of 64 connections, 32 ask for stored, castling and missing positions and wait for the answers. The other 32 ask for
the same, but hang up every second. Beside them, one stored position is asked for twenty times a second.
It needs Linux and wrk. The folder is only read: its tables are linked into a temporary one.
"""

import argparse
import http.client
import json
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

CONNECTIONS = 32
STORED = "/standard?fen=k7/8/2K5/8/8/8/8/7R_w"
# The cheapest table of five men in which a side may castle.
CASTLING_TABLE = "KRRRvK"
# How far the peak in the last third of the run may exceed the peak before: in threads, and as a factor of memory.
SPARE_THREADS = 4
SPARE_MEMORY = 1.25

SCRIPT = """
local function rank(men)
  local file = math.random(0, 7)
  return (file > 0 and file or "") .. men .. (file < 7 and 7 - file or "")
end
local kinds = {
  function() return "/standard?fen=" .. rank("k") .. "/8/7r/8/8/" .. rank("Q") .. "/8/K7_b" end,
  function() return "/standard?fen=8/1k6/8/8/" .. rank("P") .. "/8/8/4K2R_w_K" end,
  function() return "/standard?fen=8/1k6/8/8/8/8/6R1/R3K2R_w_" .. ({"K", "Q", "KQ"})[math.random(3)] end,
  function() return "/standard?fen=1r4k1/8/8/8/" .. rank("P") .. "/8/8/K6R_w" end,
}
if os.getenv("ABANDON") then
  -- The page's request for a missing ending, which takes longer than these clients wait.
  table.insert(kinds, function() return "/board/position?solve=5&fen=4k3/4p3/8/8/8/" .. rank("P") .. "/P7/4K3_w" end)
end
init = function() math.randomseed(tonumber(os.getenv("SEED"))) end
request = function() return wrk.format("GET", kinds[math.random(#kinds)]()) end
"""


def wrk(address, script, seconds, seed, abandon=False):
    """Gives the number of answers, and how many of them were errors."""
    command = ["env", f"SEED={seed}", *(["ABANDON=1"] if abandon else []), "wrk", "-t1", f"-c{CONNECTIONS}"]
    command += [f"-d{seconds}s", f"--timeout={seconds}s", "-s", script, f"http://{address}"]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    failures = re.search(r"Non-2xx or 3xx responses: (\d+)", said)
    return int(re.search(r"(\d+) requests in", said)[1]), int(failures[1]) if failures else 0


def get(address, path):
    connection = http.client.HTTPConnection(address, timeout=10)
    connection.request("GET", path)
    return json.load(connection.getresponse())


def sample(address, pid):
    """The milliseconds that the stored position took, the server's threads, and its memory in MiB."""
    start = time.monotonic()
    if get(address, STORED)["dtm"] != 3:
        sys.exit("the stored position has a wrong answer")
    took = 1000 * (time.monotonic() - start)
    status = Path(f"/proc/{pid}/status").read_text()
    threads, memory = (int(re.search(rf"{name}:\s+(\d+)", status)[1]) for name in ("Threads", "VmRSS"))
    return took, threads, memory // 1024


def load(address, pid, script, seconds):
    """Gives the samples, and what wrk said of the patient clients and of each round of impatient ones."""
    deadline = time.monotonic() + seconds
    patient = []
    impatient = []

    def abandon():
        while time.monotonic() < deadline:
            impatient.append(wrk(address, script, 1, seed=len(impatient) + 1, abandon=True))

    clients = [
        threading.Thread(target=lambda: patient.append(wrk(address, script, seconds, seed=0))),
        threading.Thread(target=abandon),
    ]
    for client in clients:
        client.start()
    samples = []
    while time.monotonic() < deadline:
        samples.append(sample(address, pid))
        time.sleep(0.05)
    for client in clients:
        client.join()
    return samples, patient[0], impatient


def faults(samples, patient, impatient, jobs):
    """Prints the figures, and yields what is wrong with them."""
    third = len(samples) // 3
    thirds = [samples[:third], samples[third : 2 * third], samples[2 * third :]]
    threads = [max(threads for _, threads, _ in part) for part in thirds]
    memory = [max(memory for _, _, memory in part) for part in thirds]
    times = sorted(took for took, _, _ in samples)
    errors = patient[1] + sum(errors for _, errors in impatient)
    print(f"Answers: {patient[0] + sum(answers for answers, _ in impatient)}, of which errors: {errors}")
    print(f"Connections abandoned: {CONNECTIONS * len(impatient)}; jobs left afterwards: {len(jobs)}")
    print(f"Most threads in each third: {threads}")
    print(f"Most MiB resident in each third: {memory}")
    print(
        f"The stored position, {len(times)} times: median {statistics.median(times):.1f} ms, "
        f"99th percentile {times[len(times) * 99 // 100]:.1f} ms, longest {times[-1]:.1f} ms"
    )
    if errors:
        yield "some requests got an error"
    if jobs:
        yield "abandoned work was left in the queue"
    if threads[2] > max(threads[:2]) + SPARE_THREADS:
        yield "the threads grow"
    if memory[2] > max(memory[:2]) * SPARE_MEMORY:
        yield "the memory grows"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--seconds", type=int, default=50)
    parser.add_argument("--tables", type=Path, help="stored tables, to save building them")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tables = Path(scratch, "tables")
        tables.mkdir()
        for table in arguments.tables.glob("*.mtb") if arguments.tables else []:
            if len(table.stem) <= len("KQvKR") or table.stem == CASTLING_TABLE:
                (tables / table.name).symlink_to(table.resolve())
        build = [arguments.binary, "build", "--men", "4", CASTLING_TABLE, "--tables", tables]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
        script = Path(scratch, "mix.lua")
        script.write_text(SCRIPT)
        serve = [arguments.binary, "serve", "--listen", "127.0.0.1:0", "--tables", tables]
        with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
            try:
                address = server.stdout.readline().split("/")[2]
                results = load(address, server.pid, script, arguments.seconds)
                time.sleep(1)
                jobs = [job for job in get(address, "/board/builds")["jobs"] if job["kind"] != "store"]
            finally:
                server.terminate()
    return "; ".join(faults(*results, jobs)) or None


if __name__ == "__main__":
    sys.exit(main())

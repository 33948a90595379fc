"""The benchmark's suite `wine`. It takes the native program, the Windows one, and endings."""

import subprocess
import sys
import time

from wine import WINE, wine

RUNS = 5

native, windows, *endings = sys.argv[1:]


def seconds(command: list[str], environment: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


print("\n| Ending | Native | Wine | Ratio |\n|---|--:|--:|--:|")
with wine() as environment:
    for ending in endings:
        bench = ["bench", ending, "--threads", "2"]
        commands = [[native, *bench], [*WINE, windows, *bench]]
        runs = [[seconds(command, environment) for command in commands] for _ in range(RUNS)]
        ours, theirs = map(min, zip(*runs, strict=True))
        print(f"| {ending} | {ours:.2f} s | {theirs:.2f} s | {theirs / ours:.2f} |")

"""Whether gcplot tune finds the gain that an exhaustive grid finds, and none where none is."""
import contextlib
import itertools
import json
import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools import GCPLOT, HERE, find, output_of

GRID_ROUNDS = 6  # as gcplot diff --commands takes by default
CHECK_ROUNDS = 12
PROGRAMS = HERE / "programs"
PYTHON = "/usr/bin/python3"
# Programs for which none of the thresholds matters. 700 is the default up to Python 3.12.
POINTLESS = {
    "never collects": ("sum(range(5_000_000))", ["10000", "20000", "50000", "200000", "1000000"]),
    "same thresholds": ("rows = [[each] for each in range(150_000)]",
                        ["700", "700,10", "700,10,10", "701", "699"]),
}
BUSY_ON_AND_OFF = """
import random, time
while True:
    end = time.monotonic() + random.uniform(0.1, 1.5)
    while time.monotonic() < end:
        pass
    time.sleep(random.uniform(0.1, 1.5))
"""


def combinations(*axes: Sequence[str]) -> list[str]:
    return [" ".join(filter(None, words))
            for words in itertools.product(*(["", *axis] for axis in axes))]


PYTHON_GRID = combinations([f"threshold={thousands * 1000}"
                            for thousands in (2, 5, 10, 20, 50, 100, 200, 500, 1000)], ["freeze"])
GHC_GRID = combinations([f"-A{mib}m" for mib in (2, 4, 8, 16, 32, 64, 128, 192)], ["-F4", "-O256m"])
JULIA_GRID = combinations([f"--heap-size-hint={mib}M" for mib in range(420, 660, 15)])


@dataclass
class Case:
    name: str
    command: Callable[[Path], list[str]]  # given a scratch folder
    grid: list[str]
    goal: str = "wall"
    options: tuple[str, ...] = ()


@dataclass
class Result:
    winner: str
    tune_runs: int
    tune_s: float
    grid_best: str
    grid_runs: int
    winners_gain: float  # both from fresh runs, in turns with the defaults
    grids_gain: float


def module_source(name: str) -> str:
    return output_of(PYTHON, "-c", f"import {name}; print({name}.__file__)").strip()


def grow(scratch: Path) -> list[str]:
    output_of("ghc", "-O", "-rtsopts", "-outputdir", scratch / "objects", PROGRAMS / "Grow.hs",
              "-o", scratch / "grow")
    return [str(scratch / "grow"), "250000"]


def pandoc(scratch: Path) -> list[str]:
    text = scratch / "text.md"
    text.write_text(output_of(PYTHON, "-m", "pydoc", "argparse")[:40000])
    return [find("pandoc"), str(text)]


CASES = [
    Case("pyflakes", lambda _: [PYTHON, "-m", "pyflakes", module_source("_pydecimal"),
                                module_source("inspect")], PYTHON_GRID, "wall",
         ("--ignore-failure",)),
    Case("pylint", lambda _: [find("pylint"), "--exit-zero", "--persistent=n",
                              module_source("shlex")], PYTHON_GRID),
    Case("build_index", lambda _: [PYTHON, str(PROGRAMS / "build_index.py"), "150000"],
         PYTHON_GRID),
    Case("pandoc", pandoc, GHC_GRID),
    Case("ghc", lambda _: [find("ghc"), "-fno-code", str(PROGRAMS / "Grow.hs")], GHC_GRID, "wall",
         ("--runtime", "ghc")),
    Case("grow", grow, GHC_GRID),
    Case("buffers", lambda _: [find("julia"), str(PROGRAMS / "buffers.jl"), "12000"], JULIA_GRID,
         "rss.max"),
]


def tune(*arguments: str) -> Any:
    return json.loads(output_of(GCPLOT, "tune", "--format", "json", *arguments))["tuning"]


def run_once(case: Case, command: list[str], setting: str, scratch: Path) -> dict[str, float]:
    """The kernel's figures for the whole command."""
    report = scratch / "report.json"
    report.unlink(missing_ok=True)
    subprocess.run([GCPLOT, "record", "--no-object-counts", "-s", scratch / "grid.stats", "-o",
                    report, *case.options, *(["--with", setting] if setting else []), "--",
                    *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    figures: dict[str, float] = json.loads(report.read_text())["runs"][0]["command"]
    return figures


def in_turns(case: Case, command: list[str], settings: list[str], rounds: int,
             scratch: Path) -> dict[str, float]:
    """Each setting's median goal. In a grid, one that is past tune's limits drops out."""
    base = run_once(case, command, "", scratch)
    most_bytes = max(2 * base["rss.max"], base["rss.max"] + 256 * 2**20)
    values: dict[str, list[float]] = {setting: [] for setting in settings}
    for _ in range(rounds):
        for setting in random.sample(list(values), len(values)):
            figures = run_once(case, command, setting, scratch)
            values[setting].append(figures[case.goal])
            is_over = figures["wall"] > 3 * base["wall"] or figures["rss.max"] > most_bytes
            if setting and is_over and len(settings) > 3:
                del values[setting]
    return {setting: statistics.median(each) for setting, each in values.items()}


def against_grid(case: Case, scratch: Path) -> Result:
    command = case.command(scratch)
    found = tune("--goal", case.goal, *case.options, "--", *command)
    winner = found["winner"] or ""
    grid = in_turns(case, command, case.grid, GRID_ROUNDS, scratch)
    best = min(grid, key=lambda setting: grid[setting])
    # The grid's best was partly lucky, so the two are judged on fresh runs.
    fresh = in_turns(case, command, sorted({"", winner, best}), CHECK_ROUNDS, scratch)
    return Result(winner, found["runs"], found["elapsed"], best, len(case.grid) * GRID_ROUNDS,
                  1 - fresh[winner] / fresh[""], 1 - fresh[best] / fresh[""])


@contextlib.contextmanager
def machine_load(process_count: int) -> Iterator[None]:
    processes = [subprocess.Popen([sys.executable, "-c", BUSY_ON_AND_OFF])
                 for _ in range(process_count)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()


def false_winners(searches: int, busy_processes: int, code: str, thresholds: Sequence[str]) -> int:
    tries = [f"--try=threshold={each}" for each in thresholds]
    with machine_load(busy_processes):
        return sum(tune(*tries, "--", PYTHON, "-c", code)["winner"] is not None
                   for _ in range(searches))

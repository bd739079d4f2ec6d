"""Finds programs, runs them and measures them."""
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
GCPLOT = Path(os.environ.get("GCPLOT_BUILD", ROOT / "build")) / "gcplot"
PEER_FOLDERS = [Path(name) for name in os.environ.get("GCPLOT_PEERS", "").split(os.pathsep) if name]
ENVIRONMENT = {
    **{name: value for name, value in os.environ.items()
       if name not in ("CI", "COLUMNS", "LINES", "NO_COLOR")},
    "PATH": os.pathsep.join([*(str(each / "bin") for each in PEER_FOLDERS), os.environ["PATH"]]),
    "NODE_PATH": os.pathsep.join(str(each / "node_modules") for each in PEER_FOLDERS),
    "LC_ALL": "C.UTF-8",
}

Command = Sequence[str | Path]


class Unavailable(Exception):
    """Something cannot be measured on this machine; the message says what it lacks."""


def find(program: str) -> str:
    path = shutil.which(program, path=ENVIRONMENT["PATH"])
    if not path:
        raise Unavailable(f"no {program}")
    return path


def output_of(*command: str | Path) -> str:
    return subprocess.run([find(str(command[0])), *command[1:]], env=ENVIRONMENT, check=True,
                          capture_output=True, text=True).stdout


@dataclass
class Contestant:
    """A command. Its output goes to a file, since grep stops early on /dev/null."""
    name: str
    command: Command
    output: Path
    locale: str = "C.UTF-8"
    peak_bytes: int = 0
    times_s: list[float] = field(default_factory=list)

    @property
    def median_s(self) -> float:
        return statistics.median(self.times_s)

    def run(self, wrapper: Command = ()) -> float:
        command = [*wrapper, find(str(self.command[0])), *self.command[1:]]
        environment = {**ENVIRONMENT, "LC_ALL": self.locale}
        with self.output.open("wb") as output:
            start = time.perf_counter()
            done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, env=environment)
            taken_s = time.perf_counter() - start
        if done.returncode:
            raise RuntimeError(f"{self.name} failed: {done.stderr.decode(errors='replace')}")
        return taken_s

    def warm_up(self) -> None:
        """Also takes peak memory: from GNU time, as a child of Python would inherit Python's."""
        report = self.output.with_suffix(".memory")
        self.run([find("time"), "--format=%M", f"--output={report}"])
        self.peak_bytes = int(report.read_text()) * 1024


def race(contestants: Sequence[Contestant], rounds: int) -> None:
    """They take turns, so that a busy spell of the machine falls on all alike."""
    for contestant in contestants:
        contestant.warm_up()
    for _ in range(rounds):
        for contestant in contestants:
            contestant.times_s.append(contestant.run())

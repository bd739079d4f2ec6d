"""What is measured, against whom, and what would be good enough."""
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import inputs
from tools import HERE, Command, Unavailable, output_of

MIB = 1 << 20

Answers = dict[str, float]  # by gcplot's names for metrics


def named_lines(output: Path) -> Answers:
    return {name: float(value) for name, value in map(str.split, output.read_text().splitlines())}


@dataclass(frozen=True)
class Peer:
    name: str
    command: Command  # the input's path is added
    ask_version: Command
    answers: Callable[[Path], Answers] = named_lines
    locale: str = "C.UTF-8"

    def version(self) -> str:
        try:
            found = re.search(r"\d+(\.\d+)+", output_of(*self.ask_version))
        except subprocess.CalledProcessError:
            raise Unavailable(f"no {self.name}") from None
        return found[0] if found else ""


@dataclass(frozen=True)
class Target:
    """Ratios are the best peer's figure over gcplot's."""
    speed_ratio: float | None = None
    memory_ratio: float | None = None
    most_s: float | None = None
    most_bytes: int | None = None


@dataclass(frozen=True)
class Job:
    name: str
    make: Callable[[Path, float], None]
    input_bytes: float  # roughly, to see whether the disk has room
    peers: tuple[Peer, ...] = ()
    target: Target = Target()
    options: tuple[str, ...] = ()
    scales: tuple[float, ...] = (0.1, 1, 10)
    rounds_factor: int = 1  # short jobs are noisier, and cheap to repeat


def python_peer(package: str) -> Peer:
    return Peer(package, ["python3", HERE / f"peers/with_{package}.py"],
                ["python3", "-c", f"import {package}; print({package}.__version__)"])


def awks(pattern: str, field: str, metric: str, unit: float = 1) -> tuple[Peer, ...]:
    """In the C locale, where gawk is at its fastest."""
    script = (f"/{pattern}/ {{ count++; sum += {field} }} "
              f'END {{ printf "collections %d\\n{metric} %.17g\\n", count, sum * {unit} }}')
    return tuple(Peer(awk, [awk, script], [awk, "-W", "version"], locale="C")
                 for awk in ("gawk", "mawk"))


def printed_events(output: Path) -> Answers:
    copied = re.findall(rb"generation \d+, (\d+) bytes copied", output.read_bytes())
    return {"collections": len(copied), "copied.total": sum(map(int, copied))}


GHC_EVENTS = Peer("ghc-events", ["ghc-events", "inc"],
                  ["sh", "-c", "command -v ghc-events >/dev/null && "
                               "(ghc-pkg field ghc-events version || true)"], printed_events)
DEVTOOLS = Peer("heap-snapshot-toolkit", ["node", HERE / "peers/with_devtools.cjs"],
                ["node", "-p", "fs.readFileSync(path.join(require.resolve('heap-snapshot-toolkit'),"
                               " '../package.json'), 'utf8').match(/.version.:.*/)[0]"])
GREP = Peer("grep", ["grep", "-c", "GC freed"], ["grep", "--version"],
            lambda output: {"collections": int(output.read_text())}, locale="C")
FASTER = Target(speed_ratio=1)

JOBS = [
    Job("csv", inputs.cpython_csv, 230e6, (python_peer("polars"), python_peer("duckdb")),
        Target(speed_ratio=2, memory_ratio=1)),
    Job("figure", inputs.black, 1e6, (python_peer("matplotlib"),), Target(speed_ratio=100),
        options=("--format", "svg"), scales=()),
    Job("eventlog", inputs.eventlog, 45e6, (GHC_EVENTS,), Target(speed_ratio=30)),
    Job("snapshot", inputs.snapshot, 125e6, (DEVTOOLS,), Target(speed_ratio=6, memory_ratio=3),
        scales=(1, 10)),
    Job("logcat", inputs.logcat, 1e9, (GREP,), Target(speed_ratio=1 / 3, most_bytes=20 * MIB)),
    Job("art-lines", inputs.art_lines, 100e6, awks("GC freed", "$NF", "duration.total", 1e-3),
        FASTER, rounds_factor=2),
    Job("ghc-trace", inputs.ghc_trace, 90e6, awks("Gen:", "$5", "pause.total"), FASTER,
        rounds_factor=2),
    Job("debug-stats", inputs.debug_stats, 90e6, awks("^gc: done", "$7", "pause.total"), FASTER,
        rounds_factor=2),
    Job("prefixed", inputs.prefixed_stats, 75e6, awks("gc: done", "$8", "pause.total"), FASTER,
        scales=(), rounds_factor=2),
    Job("small", inputs.small, 60e3, target=Target(most_s=0.010), scales=(), rounds_factor=20),
    Job("many-runs", inputs.many_runs, 25e6),
]

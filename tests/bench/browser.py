"""Times the browser through a pseudo-terminal, from writing a key to reading the whole frame."""
import os
import pty
import select
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tools import ENVIRONMENT, GCPLOT

COLUMNS, LINES = 160, 48
FRAME_GAP_S = 0.005  # a silence this long ends a frame
PATIENCE_S = 60
UNFINISHED = (b"Working", b"Reading")
TIMELINE, DISTRIBUTIONS, COLLECTIONS, HELP = "2", "3", "4", "?"


@dataclass
class Frame:
    text: bytes
    end: float  # by time.perf_counter


class Screen:
    def __init__(self, terminal: int) -> None:
        self.terminal = terminal

    def next_frame(self, within_s: float) -> Frame | None:
        frame: Frame | None = None
        while select.select([self.terminal], [], [], FRAME_GAP_S if frame else within_s)[0]:
            text = os.read(self.terminal, 1 << 16)
            frame = Frame(frame.text + text if frame else text, time.perf_counter())
        return frame

    def wait_for(self, text: bytes = b"") -> Frame:
        while frame := self.next_frame(PATIENCE_S):
            if text in frame.text:
                return frame
        raise TimeoutError(f"the browser drew no frame with {text!r}")

    def settle(self) -> None:
        while self.next_frame(1):
            pass

    def press(self, key: str) -> float:
        start = time.perf_counter()
        os.write(self.terminal, key.encode())
        return start

    def time_finished_frame(self, key: str) -> float:
        start = self.press(key)
        frame = self.wait_for()
        while any(word in frame.text for word in UNFINISHED):
            frame = self.wait_for()
        return frame.end - start


@contextmanager
def browse(path: Path) -> Iterator[Screen]:
    pid, terminal = pty.fork()
    if pid == 0:
        os.execve(GCPLOT, (GCPLOT, path), {**ENVIRONMENT, "TERM": "xterm-256color",
                                           "COLUMNS": str(COLUMNS), "LINES": str(LINES)})
    try:
        yield Screen(terminal)
    finally:
        os.kill(pid, signal.SIGTERM)
        os.close(terminal)
        os.waitpid(pid, 0)


def time_interruption(screen: Screen, slow_keys: str) -> float:
    """Asks for the help while the work that the keys began is under way."""
    screen.press(slow_keys)
    screen.wait_for()
    start = screen.press(HELP)
    taken_s = screen.wait_for(b"Anywhere").end - start
    screen.time_finished_frame(TIMELINE)
    return taken_s


def time_key_while_reading(path: Path) -> float:
    with browse(path) as screen:
        screen.wait_for(b"Reading")
        start = screen.press(HELP)
        return screen.wait_for(b"Anywhere").end - start


def measure(path: Path) -> dict[str, list[float]]:
    """Seconds for each key, by the kind of key."""
    times: dict[str, list[float]] = {"zoom": [], "pan": [], "a key during slow work": []}
    with browse(path) as screen:
        screen.wait_for(b"gen0")
        screen.settle()
        screen.press(TIMELINE + "+")
        screen.settle()
        for key in "+><><" * 18 + "-" * 18:
            times["zoom" if key in "+-" else "pan"].append(screen.time_finished_frame(key))
        for keys in [DISTRIBUTIONS + "0", DISTRIBUTIONS + "+", COLLECTIONS + "s"] * 5:
            times["a key during slow work"].append(time_interruption(screen, keys))
    times["a key while reading"] = [time_key_while_reading(path) for _ in range(15)]
    return times

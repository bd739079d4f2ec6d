"""Appends a line to the file "spool" beside it for each collection, on CPython 3.6 and later.

    begin PID TIME CPU COMMAND...
    gc PID GENERATION TIME PAUSE EXAMINED COLLECTED UNCOLLECTABLE RSS
    exit PID TIME
    warn PID TEXT...
    gap PID TEXT...     some collections have no line

Times are seconds on the monotonic clock, and "-" is an absent value. Only built-in modules are
imported, so that the program starts with the heap that it would have had. Functions are bound here
and now, since programs replace them (gevent, freezegun, pyfakefs).
"""
import atexit
import gc
import os
import sys
from _functools import partial  # type: ignore[import]
from _signal import SIGURG, signal  # type: ignore[import]
from _thread import _count as other_threads, interrupt_main
from os import close, getpid, kill, open as open_file, read, write
from sys import is_finalizing
from time import CLOCK_MONOTONIC, clock_gettime, process_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Dict, Iterator, List, Optional

UNSENT_BYTES_MAX = 1 << 20
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
FREE_THREADED = "t" in getattr(sys, "abiflags", "")
INCREMENTAL = (3, 14, 0) <= sys.version_info[:3] < (3, 14, 5) and not FREE_THREADED
CAN_COUNT = (3, 8) <= sys.version_info[:2] < (3, 15)

now = partial(clock_gettime, CLOCK_MONOTONIC)


def read_file(path: str) -> bytes:
    """Empty if it cannot be read."""
    try:
        descriptor = open_file(path, os.O_RDONLY)
    except OSError as error:
        if error.errno is None:  # a signal handler's TimeoutError
            raise
        return b""
    try:
        return read(descriptor, 1000)
    finally:
        close(descriptor)


def command_line() -> bytes:
    words = getattr(sys, "orig_argv", None)
    line = os.fsencode(" ".join(words)) if words else read_file("/proc/self/cmdline")
    return b" ".join(line[:1000].replace(b"\0", b" ").split())


def count_examined(generation: int) -> "Optional[int]":
    """No other thread may run while a list of objects exists: it could be resizing one of them."""
    if FREE_THREADED:
        return None if other_threads() else len(gc.get_objects())
    if INCREMENTAL and generation == 1:
        return None
    return sum(map(len, map(gc.get_objects, range(generation + 1))))


class Postponer:
    """Keeps what signal handlers raise, such as KeyboardInterrupt, from being lost.

    The handler of a signal that arrives during a collection runs as the next Python function is
    entered. That is a callback, whose exceptions the collector prints and drops.
    """

    def __init__(self) -> None:
        self.errors: "List[BaseException]" = []
        self.renew()

    def renew(self) -> None:
        """A function is entered outside its try block, but a generator resumes inside one."""
        self.catcher: "Any" = self.catch()
        next(self.catcher)
        # next(catcher, phase), as a callback(phase, info) that has no Python code of its own.
        self.callback: "Any" = property(partial(next, self.catcher)).__get__

    def catch(self) -> "Iterator[None]":
        while True:
            try:
                while True:
                    yield
            except GeneratorExit:
                return
            except BaseException as error:
                self.errors.append(error)

    def release(self) -> object:
        """For a callback to return. When it is dropped, a signal raises the error again."""
        def raise_again(_number: int, _frame: object) -> None:
            signal(SIGURG, previous)
            raise error.with_traceback(None)

        error = self.errors[0]
        self.errors.clear()
        previous = signal(SIGURG, raise_again) or 0
        send = (partial(interrupt_main, SIGURG) if sys.version_info >= (3, 10)
                else partial(kill, getpid(), SIGURG))
        return type("Trigger", (), {"__del__": staticmethod(send)})()


class Recorder:
    def __init__(self, spool: str, counts_objects: bool) -> None:
        self.spool = spool
        self.counts_objects = counts_objects
        self.command = command_line()
        self.threshold: "Optional[object]" = None
        self.pid = 0
        self.unsent = b""
        self.started: "Optional[float]" = None
        self.examined: "Optional[int]" = None
        self.has_gap = False
        self.stopped = False
        self.postponer = Postponer()

    def send(self) -> None:
        """One write, so that lines survive a kill and never mix with another process's.

        No descriptor is kept, since the program may close it and reuse its number.
        """
        try:
            descriptor = open_file(self.spool, os.O_WRONLY | os.O_APPEND)
            try:
                lines, self.unsent = self.unsent, b""
                write(descriptor, lines)
            finally:
                close(descriptor)
        except OSError as error:
            if error.errno is None:
                raise
            # Being out of descriptors may pass. Without the file, the recording is over.
            self.stopped = isinstance(error, FileNotFoundError)
            if len(self.unsent) > UNSENT_BYTES_MAX:
                self.unsent, self.has_gap = b"", True

    def introduce(self) -> None:
        forked = b" (forked)" if self.pid else b""
        self.pid = getpid()
        self.unsent = b"begin %d %.9f %.9f %s%s\n" % (self.pid, now(), process_time(),
                                                      self.command, forked)
        self.send()

    def catch_up(self) -> None:
        if self.pid != getpid():  # forked by C code, or before 3.7
            self.introduce()
        if self.has_gap:
            self.unsent += b"gap %d some collections could not be recorded\n" % self.pid
            self.has_gap = False

    def start(self, info: "Dict[str, Any]", _time: float) -> None:
        self.started = None
        if self.counts_objects and CAN_COUNT:
            self.examined = count_examined(info["generation"])
        self.started = now()

    def stop(self, info: "Dict[str, Any]", time: float) -> None:
        if self.started is not None:
            examined = info.get("candidates", self.examined) if self.counts_objects else None
            pages = read_file("/proc/self/statm").split()[1:2]
            self.catch_up()
            line = b"gc %d %d %.9f %.9f %s %d %d %s\n" % (
                self.pid, info["generation"], self.started,
                info.get("duration", time - self.started),
                b"-" if examined is None else b"%d" % examined,
                info["collected"], info["uncollectable"],
                b"%d" % (int(pages[0]) * PAGE_BYTES) if pages else b"-")
            self.started, self.unsent = None, self.unsent + line
        self.send()

    def retry(self, step: "Callable[[Any, float], None]", info: object, time: float,
              error: BaseException) -> None:
        """An error that does not recur was a signal handler's, and so is the program's to see."""
        try:
            step(info, time)
        except Exception:
            self.has_gap = True
        else:
            if not isinstance(error, (MemoryError, RecursionError, OSError)) or (
                    isinstance(error, OSError) and error.errno is None):
                self.postponer.errors.append(error)

    def on_collection(self, phase: str, info: "Dict[str, Any]") -> object:
        step, time = (self.start if phase == "start" else self.stop), 0.0
        try:
            time = now()
            if not self.stopped and not is_finalizing():
                step(info, time)
            if self.postponer.catcher.gi_frame is None:  # it met the recursion limit
                place = gc.callbacks.index(self.postponer.callback)
                self.postponer.renew()
                gc.callbacks[place] = self.postponer.callback
                self.has_gap = True
        except RecursionError:
            self.has_gap = True
        except BaseException as error:
            self.retry(step, info, time or now(), error)
        return self.postponer.release() if self.postponer.errors and phase == "stop" else None

    def on_exit(self) -> None:
        try:
            self.catch_up()
            if self.on_collection not in gc.callbacks:
                self.unsent += b"gap %d the program took gcplot out of gc.callbacks\n" % self.pid
            if self.threshold not in (None, gc.get_threshold()):
                self.unsent += (b"warn %d the program replaced --gc-threshold with its own, %a\n"
                                % (self.pid, gc.get_threshold()))
            self.unsent += b"exit %d %.9f\n" % (self.pid, now())
            self.send()
        except Exception:  # an audit hook that forbids opening files
            pass


def install(folder: str) -> None:
    """The file "settings" holds 1 to count objects, or 0, and then any thresholds."""
    counts_objects, *threshold = map(int, read_file(os.path.join(folder, "settings")).split())
    recorder = Recorder(os.path.join(folder, "spool"), bool(counts_objects))
    gc.callbacks.extend((recorder.postponer.callback, recorder.on_collection))
    if threshold:
        gc.set_threshold(*threshold)
        recorder.threshold = gc.get_threshold()
    recorder.catch_up()
    atexit.register(recorder.on_exit)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=recorder.introduce)

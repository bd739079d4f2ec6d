"""Appends a line to the file "spool" beside it for each collection, on CPython 3.6 and later.

    begin PID SERIAL TIME CPU COMMAND...
    gc PID SERIAL TIME START FINALIZING GENERATION PAUSE EXAMINED COLLECTED UNCOLLECTABLE STATM...
    exit PID SERIAL TIME
    warn PID SERIAL TIME TEXT...
    gap PID SERIAL TIME TEXT...     some collections have no line

Times are seconds on the monotonic clock, and -1 is an absent value. SERIAL counts lines, so that
a lost one shows. Each line is one write: it survives a kill, and never mixes with another's.

The callbacks run no Python code and never release the GIL. If they did, a signal handler would run
inside them and its KeyboardInterrupt would be dropped; and other threads would run while the
collector counts as busy, which lengthens pauses and makes collections several times rarer. So the
work is put together beforehand as endless iterators over built-in functions, and a callback only
advances one. That also binds every function before a program can replace it (gevent, freezegun).

No module written in Python is imported, so the program starts with the heap it would have had.
"""
import atexit
import gc
import os
import sys
from _functools import partial  # type: ignore[import]
from _operator import attrgetter, itemgetter, methodcaller
from _thread import _count as other_threads
from itertools import count, repeat, starmap
from os import close, getpid, open as open_file, read, write
from time import CLOCK_MONOTONIC, clock_gettime, process_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Dict, Iterator, List, Tuple
    Flow = Iterator[Any]

APPEND = os.O_WRONLY | os.O_APPEND | os.O_CLOEXEC
READ = os.O_RDONLY | os.O_CLOEXEC
READ_BYTES = 1000
STATM = b"/proc/self/statm"

now = partial(clock_gettime, CLOCK_MONOTONIC)


def calls(function: "Callable[..., Any]", *arguments: object) -> "Flow":
    """The result of a new call, each time it is advanced."""
    return starmap(function, repeat(arguments))


def through(values: "Flow", *functions: "Callable[[Any], Any]") -> "Flow":
    for function in functions:
        values = map(function, values)
    return values


def choose(keys: "Flow", flows: "Any") -> "Flow":
    """Advances flows[key]."""
    return through(keys, flows.__getitem__, next)


def remember(values: "Flow") -> "Tuple[Flow, Flow]":
    """A step that stores the next value, and a flow of the value last stored."""
    cell: "List[Any]" = [0]
    return map(cell.__setitem__, repeat(0), values), calls(cell.__getitem__, 0)


def read_file(path: bytes) -> bytes:
    try:
        descriptor = open_file(path, READ)
    except OSError:
        return b""
    try:
        return read(descriptor, READ_BYTES)
    finally:
        close(descriptor)


def append_to_file(path: bytes, line: bytes) -> None:
    """No descriptor is kept, since the program may close it and reuse its number."""
    try:
        descriptor = open_file(path, APPEND)
        try:
            write(descriptor, line)
        finally:
            close(descriptor)
    except OSError:
        pass


class Files:
    """Reading and appending as flows, for an interpreter without ctypes."""

    def contents(self, path: bytes) -> "Flow":
        return calls(read_file, path)

    def append(self, path: bytes, lines: "Flow") -> "Flow":
        return map(append_to_file, repeat(path), lines)


class FilesHoldingGil(Files):
    """The same through the C library, as ctypes.PyDLL would call it. Failures return -1."""

    def __init__(self) -> None:
        ffi = __import__("_ctypes")
        library = type("Library", (), {"_handle": ffi.dlopen(None)})
        function = type(ffi.CFuncPtr)("Function", (ffi.CFuncPtr,),
                                      {"_flags_": ffi.FUNCFLAG_CDECL | ffi.FUNCFLAG_PYTHONAPI})
        char = type(ffi._SimpleCData)("Char", (ffi._SimpleCData,), {"_type_": "c"})
        self.buffer = (char * (READ_BYTES + 1))()
        self.open, self.read, self.write, self.close = (
            function((name, library)) for name in ("open", "read", "write", "close"))

    def contents(self, path: bytes) -> "Flow":
        opening, descriptor = remember(calls(self.open, path, READ))
        steps = zip(opening, map(self.read, descriptor, repeat(self.buffer), repeat(READ_BYTES)),
                    map(self.close, descriptor), repeat(self.buffer))
        return through(steps, itemgetter(-1), attrgetter("value"))

    def append(self, path: bytes, lines: "Flow") -> "Flow":
        making, line = remember(lines)
        opening, descriptor = remember(calls(self.open, path, APPEND))
        return zip(making, opening, map(self.write, descriptor, line, map(len, line)),
                   map(self.close, descriptor))


def examined(generations: "Flow", wanted: bool) -> "Flow":
    """How many objects a collection of each generation is about to look at."""
    absent = repeat(-1)
    counts = [through(calls(map, gc.get_objects, range(oldest + 1)), partial(map, len), sum)
              for oldest in range(3)]
    if not wanted or sys.version_info[:2] < (3, 8):
        counts = [absent] * 3
    elif "t" in getattr(sys, "abiflags", ""):
        # Free-threaded: always the whole heap, which is unsafe to list while other threads run.
        whole = through(calls(gc.get_objects), len)
        counts = [choose(through(calls(other_threads), bool), (whole, absent))] * 3
    elif (3, 14, 0) <= sys.version_info[:3] < (3, 14, 5):
        counts[1] = absent  # an increment of unknown size
    return choose(generations, counts)


def make_callbacks(spool: bytes, serials: "Flow", counts_objects: bool) -> "List[Any]":
    try:
        files: Files = FilesHoldingGil()
    except Exception:
        files = Files()
    measures_itself = "candidates" in gc.get_stats()[0]  # from 3.15
    info: "Dict[str, Any]" = {}  # by phase, while a callback is under way

    generations = through(calls(info.pop, "start"), itemgetter("generation"))
    counting, objects = remember(examined(generations, counts_objects and not measures_itself))
    timing, start = remember(calls(now))

    # Counts are printed as floats, because printing an int runs signal handlers.
    template = " ".join((
        "gc {2:.0f} {3:.0f} {0:.9f} {4:.9f} {5:.0f} {1[generation]:.0f}",
        "{1[duration]:.9f}" if measures_itself else "-1",
        "{1[candidates]:.0f}" if measures_itself and counts_objects else "{6:.0f}",
        "{1[collected]:.0f} {1[uncollectable]:.0f} {7[0]}\n"))
    statm = through(files.contents(STATM), bytes.decode, methodcaller("partition", "\n"))
    fields = zip(calls(now), calls(info.pop, "stop"), calls(getpid), serials, start,
                 calls(sys.is_finalizing), objects, statm)
    lines = through(starmap(template.format, fields), str.encode)

    steps = choose(through(calls(iter, info), next),
                   {"start": zip(counting, timing), "stop": files.append(spool, lines)})
    # Callbacks get (phase, info). A property's __get__ turns that into next(steps, phase).
    return [info.__setitem__, property(partial(next, steps)).__get__]


def command_line() -> bytes:
    words = getattr(sys, "orig_argv", None)
    line = os.fsencode(" ".join(words)) if words else read_file(b"/proc/self/cmdline")
    return b" ".join(line[:READ_BYTES].replace(b"\0", b" ").split())


def install(folder: str) -> None:
    """The file "settings" holds 1 to count objects, or 0, and then any thresholds."""
    def say(kind: bytes, text: bytes) -> None:
        append_to_file(spool, b"%s %d %d %.9f %s\n" % (kind, getpid(), next(serials), now(), text))

    def introduce(suffix: bytes) -> None:
        say(b"begin", b"%.9f %s%s" % (process_time(), command, suffix))

    def on_exit() -> None:
        if any(callback not in gc.callbacks for callback in callbacks):
            say(b"gap", b"the program took gcplot out of gc.callbacks")
        if threshold and gc.get_threshold() != threshold_as_set:
            say(b"warn", b"the program replaced --gc-threshold with %a" % (gc.get_threshold(),))
        say(b"exit", b"")

    spool, serials, command = os.fsencode(folder + "/spool"), count(), command_line()
    counts_objects, *threshold = map(int, read_file(os.fsencode(folder + "/settings")).split())
    callbacks = make_callbacks(spool, serials, bool(counts_objects))
    if threshold:
        gc.set_threshold(*threshold)
    threshold_as_set = gc.get_threshold()
    introduce(b"")
    gc.callbacks.extend(callbacks)
    atexit.register(on_exit)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(introduce, b" (forked)"))

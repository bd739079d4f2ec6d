"""Appends a line to the file "spool" beside it for each collection, on CPython 3.6 and later.

    begin PID SERIAL TIME CPU COMMAND...
    gc PID SERIAL TIME START FINALIZING EXAMINED PAUSE GENERATION COLLECTED UNCOLLECTABLE STATM...
    exit PID SERIAL TIME
    warn PID SERIAL TIME TEXT...
    gap PID SERIAL TIME TEXT...     some collections have no line

Times are seconds on the monotonic clock, and -1 is an absent value. Counts are hexadecimal, since
printing decimals runs signal handlers. SERIAL counts lines, so that a lost one shows. Each line is
one write: it survives a kill, and never mixes with another's. STATM may be missing, and its own
line end leaves an empty line.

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
from _operator import add, eq, itemgetter, not_
from _thread import _count as other_threads
from itertools import chain, count, islice, repeat, starmap, takewhile
from os import close, getpid, open as open_file, read, write
from time import CLOCK_MONOTONIC, clock_gettime, process_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Dict, Iterator, List, Tuple
    Flow = Iterator[Any]
    Lines = Callable[[Flow, Flow], Flow]  # from pids, and statm's (length, buffer)

APPEND = os.O_WRONLY | os.O_APPEND | os.O_CLOEXEC
READ = os.O_RDONLY | os.O_CLOEXEC
READ_BYTES = 1000
STATM = b"/proc/self/statm"
STATM_BYTES = 128
FIRST_KEPT_DESCRIPTOR = 200  # out of the way of those that programs choose
LINES_BETWEEN_LOOKS = 256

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
    try:
        descriptor = open_file(path, APPEND)
        try:
            write(descriptor, line)
        finally:
            close(descriptor)
    except OSError:
        pass


def spooling_in_python(spool: bytes, lines: "Lines") -> "Flow":
    """Each of these three appends the next of the lines. This one releases the GIL."""
    statm = zip(repeat(STATM_BYTES), calls(read_file, STATM))
    return map(append_to_file, repeat(spool), lines(calls(getpid), statm))


class CLibrary:
    """As ctypes.PyDLL would call it, which holds the GIL. Failures return -1."""

    def __init__(self) -> None:
        ffi = __import__("_ctypes")
        library = type("Library", (), {"_handle": ffi.dlopen(None)})
        function = type(ffi.CFuncPtr)("Function", (ffi.CFuncPtr,),
                                      {"_flags_": ffi.FUNCFLAG_CDECL | ffi.FUNCFLAG_PYTHONAPI})
        char = type(ffi._SimpleCData)("Char", (ffi._SimpleCData,), {"_type_": "c"})
        self.buffer = (char * STATM_BYTES)()
        self.open, self.pread, self.write, self.close, self.fcntl, self.access = (
            function((name, library)) for name in "open pread write close fcntl access".split())

    def reading(self, descriptors: "Flow") -> "Flow":
        # ctypes passes None as a 0 as wide as a pointer, which the offset needs.
        buffer = repeat(self.buffer)
        return zip(map(self.pread, descriptors, buffer, repeat(STATM_BYTES), repeat(None)), buffer)

    def writing(self, descriptors: "Flow", lines: "Flow") -> "Flow":
        making, line = remember(lines)
        return zip(making, map(self.write, descriptors, line, map(len, line)))

    def with_file(self, path: bytes, flags: int, use: "Callable[[Flow], Flow]") -> "Flow":
        opening, descriptor = remember(calls(self.open, path, flags))
        return map(itemgetter(1), zip(opening, use(descriptor), map(self.close, descriptor)))


def spooling_by_path(spool: bytes, lines: "Lines", libc: CLibrary) -> "Flow":
    line = lines(calls(getpid), libc.with_file(STATM, READ, libc.reading))
    return libc.with_file(spool, APPEND, partial(libc.writing, lines=line))


def keep_open(path: bytes, flags: int) -> int:
    """Marks this process as the descriptor's owner, which no later use of its number will be."""
    import fcntl

    def release() -> None:  # subinterpreters come and go
        try:
            if fcntl.fcntl(kept, fcntl.F_GETOWN) == getpid():
                close(kept)
        except OSError:
            pass

    descriptor = open_file(path, flags)
    try:
        kept = fcntl.fcntl(descriptor, fcntl.F_DUPFD_CLOEXEC, FIRST_KEPT_DESCRIPTOR)
    finally:
        close(descriptor)
    fcntl.fcntl(kept, fcntl.F_SETOWN, getpid())
    atexit.register(release)
    return kept


def spooling_by_descriptor(spool: bytes, lines: "Lines", libc: CLibrary, other: "Flow") -> "Flow":
    """Opening two files for each collection is a fifth of the cost, so they are kept open.

    The program may close them and reuse their numbers, or fork. So the other flow is taken wherever
    the spool's mark is not found. Reading from a reused number harms nothing, and gcplot knows what
    statm looks like. A process that outlives the recording must not fill the disk, so it stops once
    the spool's name is gone.
    """
    from fcntl import F_GETOWN
    spool_fd, statm_fd = keep_open(spool, APPEND), keep_open(STATM, READ)
    is_marked = map(eq, calls(libc.fcntl, spool_fd, F_GETOWN), calls(getpid))
    line = lines(repeat(getpid()), libc.reading(repeat(statm_fd)))
    checked = choose(is_marked, (other, libc.writing(repeat(spool_fd), line)))
    while_named = takewhile(not_, calls(libc.access, spool, os.F_OK))
    stretches = map(itemgetter(1), zip(while_named, calls(islice, checked, LINES_BETWEEN_LOOKS)))
    return chain(chain.from_iterable(stretches), other)


def spooling(spool: bytes, lines: "Lines") -> "Flow":
    """In the best way that this interpreter and system allow."""
    best = spooling_in_python(spool, lines)
    try:
        libc = CLibrary()
        best = spooling_by_path(spool, lines, libc)
        return spooling_by_descriptor(spool, lines, libc, best) if read_file(STATM) else best
    except Exception:
        return best


def examined(generations: "Flow", wanted: bool) -> "Flow":
    """How many objects a collection of each generation is about to look at."""
    absent = repeat(-1)
    young, middle, old = (map(len, calls(gc.get_objects, generation)) for generation in range(3))
    counts: "List[Flow]" = [young, map(add, young, middle), map(sum, zip(young, middle, old))]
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
    measures_itself = "candidates" in gc.get_stats()[0]  # from 3.15
    info: "Dict[str, Any]" = {}  # by phase, while a callback is under way

    generations = through(calls(info.pop, "start"), itemgetter("generation"))
    counting, objects = remember(examined(generations, counts_objects and not measures_itself))
    starting, start = remember(calls(now))
    stopping, stop = remember(calls(now))

    own_keys = ["candidates"] * counts_objects + ["duration"] if measures_itself else []
    counted = [] if "candidates" in own_keys else [objects]
    reported = itemgetter(*own_keys, "generation", "collected", "uncollectable")
    template = b"gc %x %x %.9f %.9f %x %x " + (b"%.9f" if own_keys else b"-1") + b" %x %x %x %.*b\n"

    def lines(pids: "Flow", statm: "Flow") -> "Flow":
        fields = zip(pids, serials, stop, start, calls(sys.is_finalizing), *counted)
        rest = map(add, through(calls(info.pop, "stop"), reported), statm)
        return map(template.__mod__, map(add, fields, rest))

    phases = {"start": zip(counting, starting), "stop": zip(stopping, spooling(spool, lines))}
    steps = choose(through(calls(iter, info), next), phases)
    # Callbacks get (phase, info). A property's __get__ turns that into next(steps, phase).
    return [info.__setitem__, property(partial(next, steps)).__get__]


def command_line() -> bytes:
    words = getattr(sys, "orig_argv", None)
    line = os.fsencode(" ".join(words)) if words else read_file(b"/proc/self/cmdline")
    return b" ".join(line[:READ_BYTES].replace(b"\0", b" ").split())


def install(folder: str) -> None:
    """The file "settings" holds 1 to count objects, or 0, and then any thresholds."""
    def say(kind: bytes, text: bytes) -> None:
        append_to_file(spool, b"%s %x %x %.9f %s\n" % (kind, getpid(), next(serials), now(), text))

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

"""Appends a line to the file "spool" beside it for each collection, on CPython 3.6 and later.

    begin PID SERIAL TIME CPU SUCCESSOR COMMAND...
    gc PID SERIAL TIME START FINALIZING EXAMINED PAUSE GENERATION COLLECTED UNCOLLECTABLE STATM...
    exit PID SERIAL TIME
    warn PID SERIAL TIME TEXT...
    gap PID SERIAL TIME TEXT...     some collections have no line

Times are seconds on the monotonic clock, and -1 is an absent value. Counts are hexadecimal, since
printing decimals runs signal handlers. SUCCESSOR is 1 if the process was another program first.
Each line is one write: it survives a kill, and never mixes with another's. STATM may be missing,
and its own line end leaves an empty line.

SERIAL counts lines, so that a lost one shows in the next. As there may be no next, a process that
fails to write also links the spool as "spool-lost-PID", in decimal.

The callback must run no Python code and never release the GIL. If it did, a signal handler would
run inside it and its KeyboardInterrupt would be dropped; and other threads would run while the
collector counts as busy, which lengthens pauses and makes collections several times rarer. So it is
probe.c, or gcplot_fallback.py where that cannot be loaded.

No module written in Python is imported, so the program starts with nearly its usual heap.
"""
import atexit
import gc
import os
import sys
from _functools import partial  # type: ignore[import]
from _thread import _count as other_threads
from gc import get_stats
from itertools import count
from os import close, getpid, link, open as open_file, read, write
from time import CLOCK_MONOTONIC, clock_gettime, process_time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator, List, Tuple
    Listers = Tuple[Tuple[Callable[[], List[Any]], ...], ...]
    # The spool, its serials, whether to count objects, listers(), whether listing is unsafe just
    # now, and whether the interpreter is shutting down.
    Plan = Tuple[bytes, Iterator[int], bool, Listers, Callable[[], int], Callable[[], bool]]

APPEND = os.O_WRONLY | os.O_APPEND | os.O_CLOEXEC
READ = os.O_RDONLY | os.O_CLOEXEC
READ_BYTES = 1000
VERSION = sys.version_info[:3]
FREE_THREADED = "t" in getattr(sys, "abiflags", "")
INCREMENTAL = (3, 14, 0) <= VERSION < (3, 14, 5) and not FREE_THREADED
MEASURES_ITSELF = "candidates" in get_stats()[0]  # from 3.15

now = partial(clock_gettime, CLOCK_MONOTONIC)
# Without a GIL, other threads may be building the objects that would be listed.
listing_is_unsafe: "Callable[[], int]" = other_threads if FREE_THREADED else partial(int)


def read_file(path: bytes) -> bytes:
    try:
        descriptor = open_file(path, READ)
    except OSError:
        return b""
    try:
        return read(descriptor, READ_BYTES)
    finally:
        close(descriptor)


def append_to_spool(spool: bytes, line: bytes) -> None:
    try:
        descriptor = open_file(spool, APPEND)
        try:
            if write(descriptor, line) == len(line):
                return
        finally:
            close(descriptor)
    except OSError:
        pass
    try:
        link(spool, b"%s-lost-%d" % (spool, getpid()))
    except OSError:
        pass


def c_address(path: "Any", name: str) -> "Any":
    ffi = __import__("_ctypes")
    return ffi.dlsym(ffi.dlopen(path), name)


def c_type(code: str) -> "Any":
    base = __import__("_ctypes")._SimpleCData
    return type(base)("Type", (base,), {"_type_": code})


def c_function(address: int, **types: object) -> "Any":
    """As ctypes.PyDLL would give it, which holds the GIL."""
    ffi = __import__("_ctypes")
    types["_flags_"] = ffi.FUNCFLAG_CDECL | ffi.FUNCFLAG_PYTHONAPI
    return type(ffi.CFuncPtr)("Function", (ffi.CFuncPtr,), types)(address)


def listers(wanted: bool) -> "Listers":
    """For each generation, functions that between them list what its collection will look at."""
    if not wanted or MEASURES_ITSELF or VERSION < (3, 8):
        return ((),) * 3
    if FREE_THREADED:
        return ((gc.get_objects,),) * 3
    each = tuple(partial(gc.get_objects, generation) for generation in range(3))
    return each[:1], () if INCREMENTAL else each[:2], each  # an increment's size is unknown


def internals() -> "Tuple[bool, bool, Tuple[int, ...]]":
    """Whether internals.h holds for the overflow flag and for the generations, and their check."""
    is_usual = sys.implementation.name == "cpython" and not FREE_THREADED
    return (is_usual and VERSION < (3, 9, 3),
            is_usual and (3, 8) <= VERSION < (3, 15) and not INCREMENTAL, gc.get_threshold())


def make_callbacks(folder: str, plan: "Plan") -> "Tuple[List[Any], object]":
    """With their maker, to be kept: its cycles would be garbage that the program did not make."""
    try:
        address = c_address(folder + "/probe.so", "gcplot_make_callback")
        py_object = c_type("O")
        make = c_function(address, _argtypes_=(py_object, py_object), _restype_=py_object)
        return [make(plan, internals())], make
    except Exception:
        import gcplot_fallback
        return gcplot_fallback.make_callbacks(plan), gcplot_fallback


def command_line() -> bytes:
    words = getattr(sys, "orig_argv", None)
    line = os.fsencode(" ".join(words)) if words else read_file(b"/proc/self/cmdline")
    return b" ".join(line[:READ_BYTES].replace(b"\0", b" ").split())


def is_successor() -> bool:
    """Whether this process has waited for others, as a script does that ends in exec python."""
    faults_of_children = read_file(b"/proc/self/stat").rpartition(b")")[2].split()[8:9]
    return faults_of_children not in ([], [b"0"])


def count_collections() -> int:
    return sum(generation["collections"] for generation in get_stats())


class Recording:
    """Of one interpreter. The file "settings" holds 1 to count objects, or 0, then thresholds."""

    def __init__(self, folder: str) -> None:
        self.folder, self.spool = folder, os.fsencode(folder + "/spool")
        self.serials, self.command = count(), command_line()

    def say(self, kind: bytes, text: bytes) -> int:
        serial = next(self.serials)
        append_to_spool(self.spool, b"%s %x %x %.9f %s\n" % (kind, getpid(), serial, now(), text))
        return serial

    def begin(self, successor: bool, suffix: bytes, callbacks: "List[Any]") -> None:
        """In this order, no collection is told before the beginning, or counted but not told."""
        text = b"%.9f %x %s%s" % (process_time(), successor, self.command, suffix)
        next_serial = self.say(b"begin", text) + 1
        gc.callbacks.extend(callbacks)
        self.collections_over_serials = count_collections() - next_serial

    def on_fork(self) -> None:
        caller = sys._getframe().f_back
        is_about_to_exec = caller and caller.f_code.co_name == "_execute_child"  # of subprocess
        if not is_about_to_exec:
            self.begin(False, b" (forked)", [])

    def on_exit(self) -> None:
        missed = count_collections() - self.say(b"exit", b"") - self.collections_over_serials
        if any(callback not in gc.callbacks for callback in self.callbacks):
            self.say(b"gap", b"the program took gcplot out of gc.callbacks")
        elif missed > bool(other_threads()):  # another thread's may be about to be told
            self.say(b"gap", b"Python did not tell gcplot of %d of its collections: gc.callbacks "
                             b"was changed, or the recursion limit was reached" % missed)
        if self.threshold and gc.get_threshold() != self.threshold:
            self.say(b"warn",
                     b"the program replaced --gc-threshold with %a" % (gc.get_threshold(),))

    def start(self) -> None:
        settings = read_file(os.fsencode(self.folder + "/settings"))
        counts_objects, *threshold = map(int, settings.split())
        self.callbacks, self.maker = make_callbacks(self.folder, (
            self.spool, self.serials, bool(counts_objects), listers(bool(counts_objects)),
            listing_is_unsafe, sys.is_finalizing))
        self.callbacks[0].__module__ = self.folder  # for install() to find
        if threshold:
            gc.set_threshold(*threshold)
        self.threshold = gc.get_threshold() if threshold else None
        self.begin(is_successor(), b"", self.callbacks)
        atexit.register(self.on_exit)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.on_fork)


def install(folder: str) -> None:
    """Before 3.10, a subinterpreter's gc.callbacks is the main one's, and so is hooked already.

    Up to 3.8 they share the collector too. In 3.9 it has its own, which cannot be reached.
    """
    recording = Recording(folder)
    if not any(getattr(each, "__module__", None) == folder for each in gc.callbacks):
        recording.start()
    elif VERSION >= (3, 9):
        recording.say(b"gap", b"Python 3.9 does not tell of a subinterpreter's collections")

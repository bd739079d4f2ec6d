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

The callback must run no Python code and never release the GIL. If it did, a signal handler would
run inside it and its KeyboardInterrupt would be dropped; and other threads would run while the
collector counts as busy, which lengthens pauses and makes collections several times rarer. So it is
probe.c, or gcplot_fallback.py where that cannot be loaded.

No module written in Python is imported, so the program starts with the heap it would have had.
"""
import atexit
import gc
import os
import sys
from _functools import partial  # type: ignore[import]
from _thread import _count as other_threads
from itertools import count
from os import close, getpid, open as open_file, read, write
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
FREE_THREADED = "t" in getattr(sys, "abiflags", "")
MEASURES_ITSELF = "candidates" in gc.get_stats()[0]  # from 3.15
HAS_KNOWN_LAYOUT = (  # that of generations.c
    sys.implementation.name == "cpython" and (3, 8) <= sys.version_info < (3, 14)
    and not FREE_THREADED)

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


def append_to_file(path: bytes, line: bytes) -> None:
    try:
        descriptor = open_file(path, APPEND)
        try:
            write(descriptor, line)
        finally:
            close(descriptor)
    except OSError:
        pass


def c_type(code: str) -> "Any":
    ffi = __import__("_ctypes")
    return type(ffi._SimpleCData)("Type", (ffi._SimpleCData,), {"_type_": code})


def c_function(path: "Any", name: str, **types: object) -> "Any":
    """As ctypes.PyDLL would give it, which holds the GIL."""
    ffi = __import__("_ctypes")
    library = type("Library", (), {"_handle": ffi.dlopen(path)})
    types["_flags_"] = ffi.FUNCFLAG_CDECL | ffi.FUNCFLAG_PYTHONAPI
    return type(ffi.CFuncPtr)("Function", (ffi.CFuncPtr,), types)((name, library))


def listers(wanted: bool) -> "Listers":
    """For each generation, functions that between them list what its collection will look at."""
    if not wanted or MEASURES_ITSELF or sys.version_info[:2] < (3, 8):
        return ((),) * 3
    if FREE_THREADED:
        return ((gc.get_objects,),) * 3
    each = tuple(partial(gc.get_objects, generation) for generation in range(3))
    is_incremental = (3, 14, 0) <= sys.version_info[:3] < (3, 14, 5)  # by steps of unknown size
    return each[:1], () if is_incremental else each[:2], each


def make_callbacks(folder: str, plan: "Plan") -> "List[Any]":
    try:
        py_object = c_type("O")
        make = c_function(folder + "/probe.so", "gcplot_make_callback",
                          _argtypes_=(py_object, py_object), _restype_=py_object)
        return [make(plan, gc.get_threshold() if HAS_KNOWN_LAYOUT else ())]
    except Exception:
        import gcplot_fallback
        return gcplot_fallback.make_callbacks(plan)


def claim_collector(folder: str) -> bool:
    """Before 3.9 all interpreters share one, and a callback from each would count it over again."""
    if sys.version_info[:2] < (3, 9):
        if any(getattr(each, "gcplot_folder", None) == folder for each in gc.callbacks):
            return False
        mark = partial({}.get)
        mark.gcplot_folder = folder
        gc.callbacks.append(mark)
    return True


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

    if not claim_collector(folder):
        return
    spool, serials, command = os.fsencode(folder + "/spool"), count(), command_line()
    counts_objects, *threshold = map(int, read_file(os.fsencode(folder + "/settings")).split())
    callbacks = make_callbacks(folder, (
        spool, serials, bool(counts_objects), listers(bool(counts_objects)),
        listing_is_unsafe, sys.is_finalizing))
    if threshold:
        gc.set_threshold(*threshold)
    threshold_as_set = gc.get_threshold()
    introduce(b"")
    gc.callbacks.extend(callbacks)
    atexit.register(on_exit)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=partial(introduce, b" (forked)"))

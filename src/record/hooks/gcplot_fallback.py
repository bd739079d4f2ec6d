"""What probe.c does, at a higher cost, for where it cannot be loaded: a temporary folder
that is mounted noexec, or an interpreter for another processor or without ctypes.

To run no Python code, the work is put together beforehand as endless iterators over built-in
functions, and a callback only advances one. That also binds every function before a program can
replace it (gevent, freezegun).
"""
from _functools import partial  # type: ignore[import]
from _operator import add, itemgetter
from itertools import repeat, starmap
from os import getpid

from gcplot_hook import (APPEND, MEASURES_ITSELF, READ, append_to_spool, c_address, c_function,
                         c_type, now, read_file)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Dict, Iterator, List, Tuple
    from gcplot_hook import Listers, Plan
    Flow = Iterator[Any]
    Lines = Callable[[Flow], Flow]  # from statm's (length, buffer)

STATM = b"/proc/self/statm"
STATM_BYTES = 128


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


class CLibrary:
    """Failures return -1."""

    def __init__(self) -> None:
        self.buffer = (c_type("c") * STATM_BYTES)()
        self.open, self.read, self.write, self.close = (
            c_function(c_address(None, name)) for name in ("open", "read", "write", "close"))

    def reading(self, descriptors: "Flow") -> "Flow":
        buffer = repeat(self.buffer)
        return zip(map(self.read, descriptors, buffer, repeat(STATM_BYTES)), buffer)

    def writing(self, descriptors: "Flow", lines: "Flow") -> "Flow":
        making, line = remember(lines)
        return zip(making, map(self.write, descriptors, line, map(len, line)))

    def with_file(self, path: bytes, flags: int, use: "Callable[[Flow], Flow]") -> "Flow":
        opening, descriptor = remember(calls(self.open, path, flags))
        return map(itemgetter(1), zip(opening, use(descriptor), map(self.close, descriptor)))


def spooling(spool: bytes, lines: "Lines") -> "Flow":
    """Appends the next of the lines. Without ctypes, that does take Python code."""
    try:
        libc = CLibrary()
    except Exception:
        statm = zip(repeat(STATM_BYTES), calls(read_file, STATM))
        return map(append_to_spool, repeat(spool), lines(statm))
    line = lines(libc.with_file(STATM, READ, libc.reading))
    return libc.with_file(spool, APPEND, partial(libc.writing, lines=line))


def examined(generations: "Flow", listers: "Listers", is_unsafe: "Callable[[], int]") -> "Flow":
    absent = repeat(-1)
    counts = [through(zip(*(map(len, calls(lister)) for lister in own)), sum) if own else absent
              for own in listers]
    guarded = [choose(through(calls(is_unsafe), bool), (count, absent)) for count in counts]
    return choose(generations, guarded)


def make_callbacks(plan: "Plan") -> "List[Any]":
    spool, serials, counts_objects, listers, listing_is_unsafe, is_finalizing = plan
    info: "Dict[str, Any]" = {}  # by phase, while a callback is under way

    generations = through(calls(info.pop, "start"), itemgetter("generation"))
    counting, objects = remember(examined(generations, listers, listing_is_unsafe))
    starting, start = remember(calls(now))
    stopping, stop = remember(calls(now))

    own_keys = ["candidates"] * counts_objects + ["duration"] if MEASURES_ITSELF else []
    counted = [] if "candidates" in own_keys else [objects]
    reported = itemgetter(*own_keys, "generation", "collected", "uncollectable")
    template = b"gc %x %x %.9f %.9f %x %x " + (b"%.9f" if own_keys else b"-1") + b" %x %x %x %.*b\n"

    def lines(statm: "Flow") -> "Flow":
        fields = zip(calls(getpid), serials, stop, start, calls(is_finalizing), *counted)
        rest = map(add, through(calls(info.pop, "stop"), reported), statm)
        return map(template.__mod__, map(add, fields, rest))

    phases = {"start": zip(counting, starting), "stop": zip(stopping, spooling(spool, lines))}
    steps = choose(through(calls(iter, info), next), phases)
    # Callbacks get (phase, info). A property's __get__ turns that into next(steps, phase).
    return [partial(info.__setitem__), property(partial(next, steps)).__get__]

"""Data flows one way, and some of the C library is never called."""
import re

import pytest
from harness import ROOT

SOURCES = sorted(path.relative_to(ROOT) for folder in ("src", "plot", "parsers")
                 for path in (ROOT / folder).rglob("*.[ch]"))

# What each part may include, beside itself.
BELOW_PRESENT = {"base", "model", "analysis", "plot"}
MAY_INCLUDE = {
    "base": set(),
    "model": {"base"},
    "plot": {"base"},
    "parsers": {"base", "model"},
    "analysis": {"base", "model"},
    "present": BELOW_PRESENT,
    "report": BELOW_PRESENT | {"present"},
    "tui": BELOW_PRESENT | {"present", "report"},
    "record": {"base", "model", "parsers", "report"},
    "cli": BELOW_PRESENT | {"present", "report", "tui", "record", "parsers"},
}

# A pattern, and the only places that may match it.
RESTRICTED = {
    "unbounded": (r"\b(gets|strcpy|strcat|strncpy|strncat|v?sprintf|alloca)\(", ()),
    "blind to errors": (r"\b(ato[ifl]|atoll|[fs]?scanf|strtok|tmpnam|mktemp)\(", ()),
    "a shell": (r"\b(system|popen)\(", ()),
    "tied to the locale": (r"<ctype\.h>|\bLC_(ALL|NUMERIC),|\bstrto(f|ld)\(", ()),
    "strtod": (r"\bstrtod\(", ("src/base/number.c",)),
    "allocation that can fail": (r"\b(malloc|calloc|realloc|strn?dup)\(", ("src/base/mem.c",)),
    "ncurses": (r"<(n?curses|term)\.h>", ("src/tui/",)),
    "printing": (r"\b(f?printf|f?puts|perror)\(", ("src/cli/", "src/tui/", "src/base/mem.c")),
    "asking for the runtime": (r"\bRUNTIME_(CPYTHON|GHC|ART|JULIA|V8)\b", (
        "parsers/", "src/record/", "src/model/runtime.", "src/analysis/findings/remedies.")),
}


def code_of(path):
    """Without comments and the contents of strings."""
    return re.sub(r"""/\*.*?\*/|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'""", " ",
                  (ROOT / path).read_text(), flags=re.DOTALL)


def test_includes_follow_the_flow_of_data():
    wrong = []
    for path in SOURCES:
        part = path.parts[path.parts[0] == "src"]
        included = re.findall(r'^#include "(\w+)/', (ROOT / path).read_text(), re.MULTILINE)
        wrong += [f"{path}: {other}" for other in set(included) - MAY_INCLUDE[part] - {part}]
    assert SOURCES and wrong == []


def test_formats_know_only_their_sink():
    formats = [path for path in SOURCES if path.match("parsers/*/*") and path.parts[1] != "input"]
    assert formats and not [path for path in formats if "intake.h" in (ROOT / path).read_text()]


@pytest.mark.parametrize("rule", RESTRICTED)
def test_restricted_names(rule):
    pattern, places = RESTRICTED[rule]
    assert [str(path) for path in SOURCES
            if not str(path).startswith(places) and re.search(pattern, code_of(path))] == []

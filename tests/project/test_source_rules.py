"""Data flows one way, and some of the C library is never called."""
import re

import pytest
from harness import ROOT

SOURCES = sorted(path.relative_to(ROOT) for folder in ("src", "plot", "parsers")
                 for path in (ROOT / folder).rglob("*.[ch]"))

RUNTIMES = re.findall(r"^RUNTIME\((\w+)\)", (ROOT / "parsers/runtimes.def").read_text(), re.M)
OWN_FOLDERS = tuple(f"{top}/{name}/" for top in ("parsers", "src/runtimes") for name in RUNTIMES)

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
    "runner": {"base", "model", "parsers"},
    "runtimes": {"base", "model", "parsers", "analysis", "runner"},
    "cli": BELOW_PRESENT | {"present", "report", "tui", "runner", "runtimes", "parsers"},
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
    "asking for the runtime": (rf"\b({'|'.join(RUNTIMES)})_runtime\b", OWN_FOLDERS),
}


def code_of(path):
    """Without comments and the contents of strings."""
    return re.sub(r"""/\*.*?\*/|"(\\.|[^"\\])*"|'(\\.|[^'\\])*'""", " ",
                  (ROOT / path).read_text(), flags=re.DOTALL)


def test_includes_follow_the_flow_of_data():
    wrong = []
    for path in SOURCES:
        part = path.parts[path.parts[0] == "src"]
        text = (ROOT / path).read_text()
        if str(path) == "src/report/csv.c":  # its fields are written beside their reader
            text = text.replace('"parsers/gcplot/', '"')
        included = re.findall(r'^#include "(\w+)/', text, re.MULTILINE)
        wrong += [f"{path}: {other}" for other in set(included) - MAY_INCLUDE[part] - {part}]
    assert SOURCES and wrong == []


def test_formats_know_only_their_sink():
    formats = [path for path in SOURCES if path.match("parsers/*/*") and path.parts[1] != "input"]
    assert formats
    assert not [path for path in formats if "input_state.h" in (ROOT / path).read_text()]


@pytest.mark.parametrize("rule", RESTRICTED)
def test_restricted_names(rule):
    pattern, places = RESTRICTED[rule]
    assert [str(path) for path in SOURCES
            if not str(path).startswith(places) and re.search(pattern, code_of(path))] == []


def test_input_includes_nothing_above_it():
    includes = {name for path in SOURCES if str(path).startswith("parsers/input/")
                for name in re.findall(r'#include "(parsers/.*)"', (ROOT / path).read_text())}
    assert includes and [name for name in includes if not name.startswith("parsers/input/")] == []


@pytest.mark.parametrize("name, words", [("julia", "julia"), ("ghc", "ghc|haskell")])
def test_few_files_outside_a_runtimes_folders_name_it(name, words):
    others = [path.relative_to(ROOT) for folder in ("src", "plot", "parsers")
              for path in (ROOT / folder).rglob("*")
              if path.is_file() and path.suffix != ".pyc" and name not in path.parts]
    naming = [str(path) for path in others
              if re.search(words, re.sub(r"/\*.*?\*/", "", (ROOT / path).read_text(), flags=re.S),
                           re.I)]
    assert 1 <= len(naming) <= 5, naming


def test_no_two_files_share_a_name_outside_the_runtimes():
    names = [path.name for path in SOURCES
             if not str(path).startswith((*OWN_FOLDERS, "parsers/custom/runtime.c"))]
    assert sorted(name for name in set(names) if names.count(name) > 1) == []


def test_no_folder_is_crowded():
    folders = [path.parent for path in SOURCES if path.suffix == ".c"]
    assert [str(folder) for folder in set(folders) if folders.count(folder) > 20] == []

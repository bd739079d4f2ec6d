"""The text report."""
import csv
import math
import re

import pytest
from harness import SAMPLES, gcplot

BLACK = SAMPLES / "cpython/black-stdlib.csv"
HEADER = "generation_number,collection_time"
EVERY_KIND = ["cpython/black-stdlib.csv", "cpython/fork-two-pids.csv", "ghc/machine-9.0.txt",
              "ghc/sync.eventlog", "ghc/rtsstats-new-fields.txt", "art/leak-to-oom-studio.log",
              "art/metrics-12-preview.txt", "julia/time-1.12.txt", "snapshot/tiny.heapsnapshot"]


def report(*args, **keywords):
    return gcplot(*args, **keywords).stdout


def flowing(text):
    return " ".join(text.split())


def test_the_answer_comes_first_and_the_table_has_the_figures():
    text = report(BLACK)
    assert text.splitlines()[1] == (
        "24,906 collections paused the program for 33.0 s of a 159 s span (20.8%).")
    assert "gen2 188 27.1 s 82% 126 ms 362 ms 468 ms 28.6 M 13.8 M" in flowing(text)
    assert "1590 gen2 7.449 s 11:39:27.463 468 ms 303,233 188,021" in flowing(text)


@pytest.mark.parametrize("title, value, units", [
    ("Pause  ", lambda row: row["collection_time"], {"µs": 1e-6, "ms": 1e-3}),
    ("Efficiency:", lambda row: row["collected_cycles"] / row["total_objects"], {"%": 0.01}),
    ("Object cost:", lambda row: row["collection_time"] / row["total_objects"],
     {"ns": 1e-9, "µs": 1e-6}),
    ("Object rate:", lambda row: row["total_objects"] / row["collection_time"], {"/µs": 1e6}),
])
def test_each_panel_puts_the_median_where_its_axis_says(title, value, units):
    with open(BLACK) as file:
        rows = [{name: float(text) for name, text in row.items()} for row in csv.DictReader(file)]
    values = sorted(value(row) for row in rows if row["generation_number"] == 2)
    median = values[math.ceil(len(values) / 2) - 1]

    lines = report(BLACK, "--width", 120).splitlines()
    panel = lines[next(i for i, line in enumerate(lines) if line.startswith(title)):][:12]
    columns = [x for x, glyph in enumerate(panel[10]) if glyph == "┬"]
    ticks = [float(number) * units[unit]
             for number, unit in re.findall(r"([\d.]+) ?([^\d\s]+)", panel[11])]
    scale = (lambda x: x) if "%" in units else math.log
    share = (scale(median) - scale(ticks[0])) / (scale(ticks[-1]) - scale(ticks[0]))
    assert abs(panel[9].rindex("●") - (columns[0] + share * (columns[-1] - columns[0]))) <= 1


@pytest.mark.parametrize("sample", EVERY_KIND)
def test_it_fits_the_width_and_has_an_ascii_form(sample):
    for width in (60, 61, 79, 80, 132, 160):
        assert max(map(len, report(SAMPLES / sample, "--width", width).splitlines())) <= width
        plain = report(SAMPLES / sample, "--width", width, env={"LC_ALL": "C"})
        assert plain.isascii() and "?" not in plain and "\x1b" not in plain
        assert max(map(len, plain.splitlines())) <= width


def test_colour_is_only_added_on_request_and_changes_no_text():
    coloured = report(BLACK, "--color", "always")
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == report(BLACK)


def test_totals_get_pictures_and_a_way_to_a_timeline():
    text = flowing(report(SAMPLES / "ghc/machine-9.0.txt"))
    for part in ("Where the time went", "gen0 pauses 266 ms 33.8%", "gen1 longest 11.4 ms",
                 "heap 5.00 MiB", "For a timeline of single collections, add +RTS -l"):
        assert part in text
    assert "p99" not in text


def test_sync_counts_in_the_headline():
    assert "stopped the program for 1.70 s of 1.92 s (88.5%)" in flowing(
        report(SAMPLES / "ghc/sync.eventlog"))


def test_a_sample_says_so_and_claims_no_share():
    text = report(SAMPLES / "art/churn.log")
    headline = flowing(text.split("\n\n")[0])
    assert "A sample of" in headline and "at least" in headline and "%" not in headline
    assert "≥ is a lower bound" in text


def test_metadata_is_per_collection():
    # 10,739,712 bytes over 46 collections
    assert "GC metadata 228 KiB per collection" in flowing(
        report(SAMPLES / "art/metrics-12-preview.txt"))


def test_one_collection_needs_no_chart():
    text = report(stdin=f"{HEADER}\n1,0.25\n")
    assert "1 collection paused the program for 250 ms." in text
    assert "█" not in text


def test_the_longest_pauses_say_which_were_at_exit():
    rows = f"{HEADER}\n2,0.2\n0,0.001\n2,0.5\n2,0.3\n"
    assert "Probably at exit, so left out of findings: #3, #4." in report(stdin=rows)
    assert "at exit" not in report(stdin=rows + "0,0.001\n")


def test_ten_processes_get_a_row_each_and_the_worst_in_full():
    rows = "".join(f"0,{0.9 if pid == 106 else 0.01},{pid}\n" for pid in range(100, 110))
    text = report(stdin=f"{HEADER},pid\n{rows}")
    assert re.findall(r"^ +(\d+) +(\d+) ", text, re.M)[:10] == [
        (str(run + 1), str(100 + run)) for run in range(10)]
    assert "Run 7 · stdin · CPython · pid 106" in text
    assert text.count("paused the program") == 1


def test_a_time_that_was_rounded_away_is_not_shown_as_zero():
    text = report(SAMPLES / "ghc/trace-leak-fixed.txt")
    assert re.search(r"^gen0 .*<500 µs", text, re.M)
    assert "Longest pauses" not in text


def test_marks_stand_on_the_axis_and_in_a_table():
    done = ("gc: collecting generation 0...\n"
            "gc: done, 0 unreachable, 0 uncollectable, 0.0100s elapsed\n")
    text = report("--mark", "deploy", stdin=done * 5 + "deploy v2\n" + done * 5)
    assert re.search(r"└.*\*", text)
    assert re.search(r"^ +5 +deploy v2$", text, re.M)

"""Home-made log lines, read with --pattern."""
import csv

import pytest
from harness import SAMPLES, gcplot, metrics, only_run, runs
from pytest import approx

USUAL = "GC gen{generation} {pause:ms}ms collected={collected}"
LOG = """\
2026-03-01 11:31:31,000 INFO shop: GC gen0 100.0ms collected=3
2026-03-01 11:31:31,500 INFO shop: GET /orders 200 4.1ms
2026-03-01 11:31:32,900 WARNING shop: GC gen2  143.6ms collected=243 (slow)
"""


def read(pattern, text, *options):
    return metrics("--pattern", pattern, *options, stdin=text + "\n")


def test_lines_behind_a_prefix():
    run = only_run("--pattern", USUAL, stdin=LOG)
    found = run["metrics"]
    assert run["runtime"] == "custom" and not run["warnings"]
    assert [found[f"gen{n}.collections"] for n in range(3)] == [1, 0, 1]
    assert (found["gen2.pause.max"], found["collected.total"]) == (0.1436, 246)
    assert found["wall"] == approx(2)  # each line is logged as its collection ends


@pytest.mark.parametrize("pattern, line, metric, value", [
    ("took {pause}", "took 143.6ms", "pause.total", 0.1436),
    ("took {pause}", "took 2 seconds.", "pause.total", 2),
    ("took {pause} in all", "took 7µs in all", "pause.total", 7e-6),
    ("took {pause}ms", "took 5ms", "pause.total", 0.005),
    ("took {pause:ms}", "took 5", "pause.total", 0.005),
    ("took {pause:ms}", "took 1.5s", "pause.total", 1.5),
    ("took {pause:s}", "took 4.6e-05", "pause.total", 4.6e-5),
    ("{pause:ms}ms", "id 77: 1,234.5ms", "pause.total", 1.2345),
    ("{pause:ms}ms", "143,6ms", "pause.total", 0.1436),
    ("{pause:ms}ms", "1ms and 2ms", "pause.total", 0.003),
    ("{pause:ms}ms", "gc-5ms", "pause.total", 0.005),
    ("freed {collected} objects", "freed 1,234,567 objects", "collected.total", 1234567),
    ("freed {collected}", "freed 1.5k", "collected.total", 1500),
    ("gc,{collected},{examined}", "gc,243,100", "examined.total", 100),
    ("heap={heap}", "heap=1.5 MiB", "heap.max", 1.5 * 2**20),
    ("heap={heap:KiB}", "heap=   3", "heap.max", 3072),
    ("GC {*} in {pause}", "GC of 12 things in room 4 in 3ms", "pause.total", 0.003),
    ('{{"gc": {pause:s}}}', '{"gc": 0.25}', "pause.total", 0.25),
    ("{time} INFO {pause}", "11:00:00 INFO 1s\n11:00:03 INFO 1s", "wall", 4),
    ("at={time:ms} {pause}", "at=1798197846000 1s\nat=1798197848500 1s", "wall", 3.5),
    ("{generation} GC {pause}", "Minor GC 1ms\nmajor GC 2ms", "full.pause.total", 0.002),
    ("[{pid}:{*}] {time:ms} ms: {generation} {*} MB, {pause:ms} /",
     "[71:0x5e]   18 ms: Scavenge 4.1 (4.3) -> 3.6 (5.3) MB, 0.75 / 0.00 ms", "young.pause.max",
     0.00075),
])
def test_field(pattern, line, metric, value):
    assert read(pattern, line)[metric] == approx(value)


def test_sample():
    log = (SAMPLES / "custom/callbacks.log").read_text()
    assert read(USUAL, log)["gen1.collections"] == log.count("GC gen1 ")


def test_runtime_keeps_its_generations():
    run = only_run("--pattern", "{generation} {pause}", "--runtime", "cpython", stdin="full 1s\n")
    assert (run["runtime"], run["metrics"]["gen2.collections"]) == ("cpython", 1)


def test_without_a_generation_none_is_claimed():
    assert "gen0.collections" not in read("took {pause}", "took 1s", "--runtime", "cpython")


def test_each_pid_is_a_run():
    found = runs("--pattern", "[{pid}] {pause}", stdin="[7] 1s\n[8] 2s\n[7] 4s\n")
    assert [(run["pid"], run["metrics"]["pause.total"]) for run in found] == [(7, 5), (8, 2)]


def test_cause():
    done = gcplot("--pattern", "GC ({cause}) {pause}", "--format", "csv", "-",
                  stdin="GC (out of memory) 1s\n")
    assert [row["cause"] for row in csv.DictReader(done.stdout.splitlines())] == ["out of memory"]


@pytest.mark.parametrize("line, message", [
    ("gen0 -5ms", "cannot be"), ("gen0 1e30s", "cannot be"), ("gen64 1ms", "0 to 63"),
    ("gen0 5", "{pause:ms}"), ("gen0 1,234ms", "thousands separator")])
def test_bad_value_is_damage(line, message):
    run = only_run("--pattern", "gen{generation} {pause}", stdin=f"gen0 1s\n{line}\n")
    assert run["metrics"]["collections"] == 1 and message in run["warnings"][0]


@pytest.mark.parametrize("pattern, message", [
    ("{puase:ms}", "did you mean {pause}"), ("{gen}", "did you mean {generation}"),
    ("{}", "one of: pause"), ("{efficiency}", "worked out from"), ("{pause:MB}", "no unit"),
    ("{pid:ms} {pause}", "takes no unit"), ("{pause", "never closed"), ("{pause}}", "}}"),
    ("GC {*}", "reads nothing"), ("{pause} {pause}", "twice"), ("{pause}{heap}", "ends"),
    ("{pause:s}ms", "another"), ("{pause}" + " {*}" * 40, "limit")])
def test_bad_pattern(pattern, message):
    assert message in gcplot("report", "--pattern", pattern, "-", stdin=LOG, status=2).stderr


def test_no_match():
    stderr = gcplot("report", "--pattern", "took {pause}", "-", stdin=LOG, status=2).stderr
    assert 'nothing in it matches the pattern "took {pause}"' in stderr


@pytest.mark.parametrize("filler", ["a", "1", " ", "1,", "1."])
def test_matching_never_backtracks(filler):
    """Quadratic time would not end on a line of this length."""
    for pattern in ["a{*}a{*}a{*}a{*}a{*} {pause:s} x", "{pause:s}{*} x", "1{pause:s} x"]:
        done = gcplot("report", "--pattern", pattern, "-", stdin=f"x{filler * 10**6}\n", status=2)
        assert "nothing in it matches" in done.stderr

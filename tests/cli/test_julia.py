"""Julia's GC log, and the output of @time."""
import re

import pytest
from harness import SAMPLES, gcplot, metrics, only_run, runs
from pytest import approx

MIB = 2**20
LINE = "GC: pause 55.94ms. collected 100.000000MB. full recollect\n"
HEAP = ("Heap stats: bytes_mapped 64.02 MB, bytes_resident 64.02 MB,\n"
        "heap_size 28.25 MB, heap_target 49.75 MB, Fragmentation 0.238\n")


@pytest.mark.parametrize("version, megabyte", [("1.9", 10**6), ("1.10", MIB), ("1.12", MIB)])
def test_log_sample(version, megabyte):
    log = (SAMPLES / f"julia/gc-{version}.log").read_text()
    lines = re.findall(r"pause (\S+)ms. collected (\S+)MB. (\w+)", log)
    found = metrics(stdin=log)
    assert found["collections"] == len(lines)
    assert found["full.collections"] == sum(kind == "full" for _, _, kind in lines)
    assert found["pause.total"] == approx(sum(float(pause) for pause, _, _ in lines) / 1000)
    assert found["freed.total"] == sum(round(float(freed) * megabyte) for _, freed, _ in lines)
    assert not {"gc_share", "collected.total", "fragmentation.max"} & set(found)


@pytest.mark.parametrize("log, megabyte", [
    (LINE, 10**6), (LINE * 2 + "\n" + LINE, 10**6), (LINE + "\n" + LINE, MIB),
    (LINE * 3 + HEAP, MIB)])
def test_megabyte_is_decided_for_the_whole_run(log, megabyte):
    found = metrics(stdin=log)
    assert found["freed.min"] == found["freed.max"] == 100 * megabyte


@pytest.mark.parametrize("log", [
    LINE + HEAP + LINE + HEAP,
    (LINE + "epoch 1\n" + HEAP.replace("\nheap", "\nloss 0.5\nheap")) * 2,
    (LINE + "Heap stats: heap_size 28.25 MB, heap_target 49.75 MB\n, Fragmentation 0.961") * 2])
def test_heap_belongs_to_the_latest_collection(log):
    run = only_run(stdin=log)
    assert run["metrics"]["collections"] == 2 and run["partial"] == ["heap.max"]
    assert run["metrics"]["heap.max"] == 28.25 * MIB
    assert run["metrics"]["heap_target.min"] == 49.75 * MIB


def test_heap_of_a_damaged_line_is_not_given_to_the_one_before():
    run = only_run(stdin=LINE + "GC: pause 5.00ms. collected 1.0\n" + HEAP)
    assert "heap.max" not in run["metrics"] and run["warnings"][0].startswith("stdin:2: ")


def test_line_that_ends_before_its_kind_is_dropped():
    run = only_run(stdin=LINE + "GC: pause 5.00ms. collected 1.000000MB. in")
    assert run["metrics"]["collections"] == 1 and run["cut_off"]


@pytest.mark.parametrize("freed", ["-0.500000", "17592186044415.500000"])
def test_freed_bytes_that_wrapped_are_unknown(freed):
    run = only_run(stdin=LINE + LINE.replace("100.000000", freed))
    assert (run["metrics"]["collections"], run["metrics"]["freed.total"]) == (2, 10**8)
    assert "freed.total" in run["partial"]


def test_workers_are_runs_of_one_execution():
    found = runs(SAMPLES / "julia/workers-1.10.log")
    assert [(run["label"], run["execution"]) for run in found] == [
        (None, 0), ("worker 2", 0), ("worker 3", 0)]


def test_log_and_timings_are_never_added():
    found = runs(SAMPLES / "julia/mixed-1.12.log")
    assert [run["formats"] for run in found] == [["julia-log"]] + [["julia-time"]] * 3
    assert [run["execution"] for run in found] == [0, 1, 2, 3]


@pytest.mark.parametrize("parts, allocated, gc_share, compile_share", [
    ("", 0, 0, 0),
    (" (1 allocation: 1 byte)", 1, 0, 0),
    (" (99.87% gc time)", 0, 0.9987, 0),
    (" (9.00 M allocations: 1.500 GiB, 44.88% gc time)  # was 3 seconds", 1.5 * 2**30, 0.4488, 0),
    (" (200.00 k allocations: 18.500 MB, 88.10% gc time)", 18.5 * MIB, 0.881, 0),
    (" (19.30 k allocations: 2.000 KiB, 2 lock conflicts, 57.35% compilation time)",
     2048, 0, 0.5735),
    (" (4 allocations: 96 bytes, 48.80% compilation time: <1% of which was recompilation)",
     96, 0, 0.488),
    (" (4 allocations: 96 bytes,\n10.00% gc time)", 96, 0.1, 0)])
def test_timing(parts, allocated, gc_share, compile_share):
    assert metrics(stdin=f"  2.500000 seconds{parts}\n") == approx({
        "wall": 2.5, "allocated.total": allocated, "gc_share": gc_share,
        "pause.total": 2.5 * gc_share, "stop.total": 2.5 * gc_share,
        "compile_share": compile_share})


TIMING = "0.500000 seconds (1 allocation: 16 bytes)\n"


@pytest.mark.parametrize("before, label, is_name", [
    ("  ", None, False),
    ("step 2: 1.000000 seconds (cold): ", "step 2: 1.000000 seconds (cold)", True),
    ("epoch 1 ...   ", "epoch 1 ...", False),
    ("julia> @time f(x);\n  ", "@time f(x);", False),
    ('julia> @time "load" f(x);\nload: ', "load", True),
    ("begin\n    f()\nend: ", None, False)])
def test_label(before, label, is_name):
    run = only_run(stdin=before + TIMING)
    assert (run["label"], run["label_is_name"], run["metrics"]["wall"]) == (label, is_name, 0.5)


def test_timev_replaces_rounded_figures():
    found = runs(SAMPLES / "julia/time-1.12.txt")
    verbose = found[13]["metrics"]
    assert len(found) == 15 and not found[0]["warnings"]
    assert (verbose["wall"], verbose["pause.total"]) == approx((1.167268415, 0.44099796), abs=1e-12)
    assert verbose["allocated.total"] == 392003744
    assert (verbose["young.collections"], verbose["full.collections"]) == (11, 1)


@pytest.mark.parametrize("full, expected", [("full collections:  3\n", (35, 3)), ("", (38, 0))])
def test_old_timev_counts_all_pauses(full, expected):
    found = metrics(stdin=f"{TIMING}elapsed time (ns): 500000120\nGC pauses:   38\n{full}")
    assert (found["young.collections"], found["full.collections"]) == expected


def test_timev_figure_cut_short_is_refused():
    run = only_run(stdin=TIMING + "elapsed time (ns): 500000120\nbytes allocated: 1")
    assert run["metrics"]["allocated.total"] == 16 and run["warnings"]


def test_damaged_timing_does_not_read_as_zero():
    run = only_run(stdin=TIMING + "  0.700000 seconds (1 allocation: 16 bytes, 4x.00% gc time)\n"
                   "elapsed time (ns): 700000000\nminor collections: 5\n")
    assert run["metrics"]["wall"] == 0.5 and "young.collections" not in run["metrics"]
    assert run["warnings"][0].startswith("stdin:2: ")


@pytest.mark.parametrize("line", [
    "Elapsed: 0.123456 seconds", "took 0.123456 seconds", "0.123456 seconds", "  0.12 seconds",
    "  0.123456 seconds (wall clock)", "GC: pause requested", "heap_size 28.25 MB"])
def test_other_programs_lines_make_no_run(line):
    assert "no GC data" in gcplot("report", "-", stdin=line + "\n", status=2).stderr


def test_bare_labelled_timing_counts_once_the_log_is_known_to_be_julias():
    found = runs(stdin="a: 0.000002 seconds\nb: " + TIMING + "took 0.123456 seconds\n")
    assert [run["label"] for run in found] == ["a", "b"]


def test_a_broken_time_line_ends_the_block_before_it():
    run = only_run(stdin="  0.000012 seconds (30 allocations: 960 bytes)\n"
                         "elapsed time (ns):  11802.0\n"
                         "  2.872300 seconds (37 allocations: 3.117 KmB, 56.00% gc time)\n"
                         "minor collections:  7\n")
    assert run["metrics"]["wall"] == 11802e-9 and "young.collections" not in run["metrics"]
    assert "expected the allocations" in run["warnings"][0]

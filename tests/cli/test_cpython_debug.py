"""The log of gc.set_debug(gc.DEBUG_STATS)."""
import re
import subprocess
import sys

import pytest
from harness import SAMPLES, gcplot, metrics, only_run
from pytest import approx


def start(generation, objects="700 4000 50000"):
    return (f"gc: collecting generation {generation}...\n"
            f"gc: objects in each generation: {objects}\n"
            "gc: objects in permanent generation: 375\n")


def done(seconds="0.0012", unreachable=612, uncollectable=2):
    return (f"gc: done, {unreachable} unreachable, {uncollectable} uncollectable, "
            f"{seconds}s elapsed\n")


def check_sums(log):
    run = only_run(stdin=log)
    found = run["metrics"]
    for generation in "012":
        assert found[f"gen{generation}.collections"] == log.count(f"generation {generation}...")
    counts = re.findall(r"(\d+) unreachable, (\d+) uncollectable", log)
    assert found["collected.total"] == sum(int(dead) - int(kept) for dead, kept in counts)
    steps = [round(float(pause) * 10000) for pause in re.findall(r"([\d.]+)s elapsed", log)]
    assert found["pause.total"] == approx(sum(steps) / 10000)
    assert not {"collected.total", "collections"} & set(run["partial"])
    # On a fast machine most pauses print as 0.0000s, and their sum is then only a lower bound.
    assert ("pause.total" in run["partial"]) == (2 * sum(steps) < len(steps))


@pytest.mark.parametrize("name", ["2.7-uncollectable", "3.14.8", "3.14.4-incremental",
                                  "3.14-free-threaded", "3.7-torn"])
def test_sample(name):
    check_sums((SAMPLES / f"cpython/debug-{name}.log").read_text())


@pytest.mark.skipif(sys.version_info[:3] == (3, 14, 0), reason="writes no done lines")
def test_this_interpreter():
    program = "import gc; gc.set_debug(gc.DEBUG_STATS); x = [[] for _ in range(50000)]"
    check_sums(subprocess.run([sys.executable, "-c", program], stderr=subprocess.PIPE,
                              text=True, check=True).stderr)


def test_fields():
    found = metrics(stdin="".join(start(generation) + done() for generation in (0, 1, 2)))
    assert [found[f"gen{n}.examined.total"] for n in range(3)] == [700, 4700, 54700]
    assert found["tracked.max"] == 54700
    assert (found["gen0.collected.total"], found["gen0.uncollectable.total"]) == (610, 2)
    assert "wall" not in found


@pytest.mark.parametrize("line, pause", [
    ("gc: done, 0.0006s elapsed.", 0.0006), ("gc: done, 0.0000s elapsed", 0), ("gc: done.", None)])
def test_short_done_means_nothing_was_freed(line, pause):
    found = metrics(stdin=f"{start(0)}{line}\n")
    assert found["collected.total"] == 0 and found.get("pause.total") == pause


def test_without_done_lines_pauses_are_unknown():
    run = only_run(SAMPLES / "cpython/debug-3.14.0-no-done.log")
    assert not {"pause.total", "collected.total"} & set(run["metrics"]) and not run["cut_off"]


def test_incremental_collector_examines_an_unknown_slice():
    run = only_run(stdin=(start(1) + done()) * 3 + start(2) + done())
    assert "gen1.examined.total" not in run["metrics"] and "incremental" in run["warnings"][0]
    assert run["metrics"]["gen2.examined.total"] == 54700 and "examined.total" in run["partial"]


def test_free_threaded_build_has_no_object_counts():
    run = only_run(SAMPLES / "cpython/debug-3.14-free-threaded.log")
    assert "examined.total" not in run["metrics"] and "free-threaded" in run["warnings"][0]


def test_other_output_inside_a_record():
    run = only_run(stdin="...." + start(0) + "gc: collectable <dict 0x7f3a>\n"
                   "GET /orders 200 done, 0.9999s elapsed\n.." + done()
                   + "gc: 4 uncollectable objects at shutdown\ngc: done with it\n")
    assert run["metrics"] == metrics(stdin=start(0) + done()) and not run["warnings"]


def test_look_alikes_make_no_run():
    log = "job done, 0.0433s elapsed\ngc: done\ngc: objects in each generation: 1 2 3\n"
    assert "no GC data" in gcplot("report", "-", stdin=log, status=2).stderr


def test_excerpt_that_begins_inside_a_record():
    run = only_run(stdin=done("0.5000") + start(0) + done())
    assert run["metrics"]["pause.max"] == 0.5 and run["metrics"]["gen0.pause.max"] == 0.0012
    assert "no generation" in run["warnings"][0]


def test_done_lines_alone_have_no_generations():
    found = metrics(stdin=done() * 2)
    assert found["collections"] == 2 and "gen0.collections" not in found


def test_log_cut_anywhere_in_a_record_invents_nothing():
    whole = start(0) + done()
    for length in range(len("gc: collecting generation 0..."), len(whole) - 1, 3):
        run = only_run(stdin=whole + whole[:length])
        found = run["metrics"]
        assert run["cut_off"] and "pause.total" in run["partial"], length
        assert (found["pause.min"], found["collected.min"], found["tracked.min"]) == (
            0.0012, 610, 54700)


@pytest.mark.parametrize("line", [done(unreachable="6x2"), done("-0.5000"), done(unreachable=1),
                                  done(unreachable=2**64), "gc: collecting generation 7...\n"])
def test_damaged_message(line):
    run = only_run(stdin=start(0) + line + start(0) + done())
    assert run["metrics"]["collected.total"] == 610
    assert any(warning.startswith("stdin:4: ") for warning in run["warnings"])


def test_two_processes_on_one_stderr():
    run = only_run(stdin=start(2) + start(0) + done("0.0001") + done("0.5000"))
    assert run["metrics"]["pause.total"] == 0.5001 and "several processes" in run["warnings"][0]
    assert "gen2.pause.max" in run["partial"]
    assert not {"gen2.collections", "pause.max"} & set(run["partial"])


def test_object_counts_of_an_uncertain_generation_are_not_examined():
    log = ("gc: collecting generation 2...\n" + start(0)
           + "gc: objects in each generation: 1 2 3\n" + done() * 2)
    assert "examined.total" not in metrics(stdin=log)


def test_prefix_gives_the_span():
    log = "".join(f"{time} {line}\n" for time in ("11:30:40.0", "11:30:41.5")
                  for line in (start(0) + done("0.5000")).splitlines())
    found = metrics(stdin=log)
    assert (found["wall"], found["gc_share"]) == (2, 0.5)

"""Findings: each rule speaks when it should, with the right evidence, and is silent otherwise."""
import json
import math
import random
import shutil
import tempfile
import textwrap
from contextlib import closing
from pathlib import Path

import pytest

from harness import SAMPLES, gcplot, only_run, runs
from tui.screen import Screen

MIB = 2 ** 20


def recording(runtime, rows, wall=None, flags="", extra=""):
    """gcplot's own CSV for one run. Each row is a dict of columns."""
    columns = sorted({name for row in rows for name in row})
    lines = ["#gcplot-csv,version=1", ",".join(["run", *columns]),
             f"#run,run=0,execution=0,runtime={runtime},flags={flags}"]
    lines += [",".join(["0", *(str(row.get(name, "")) for name in columns)]) for row in rows]
    lines.append("#end,run=0" + (f",elapsed={wall}" if wall else ""))
    return "\n".join(lines) + "\n" + extra


def found(*args, stdin=b""):
    return {each["id"]: each for each in only_run(*args, stdin=stdin)["findings"]}


def text_report(stdin):
    return gcplot("report", "-", stdin=stdin).stdout


@pytest.mark.parametrize("sample, present, absent", [
    ("cpython/black-stdlib.csv", {"futile-collections", "long-pauses"}, {"live-growth"}),
    ("cpython/leak.csv", {"live-growth", "gc-heavy"}, {"futile-collections"}),
    ("cpython/steady.csv", {"gc-heavy"}, {"live-growth", "futile-collections", "long-pauses"}),
    ("cpython/threshold-before.csv", {"futile-collections"}, set()),
    ("cpython/threshold-after.csv", set(), {"futile-collections", "long-pauses", "gc-heavy"}),
    ("ghc/tuning/A1m-1.txt", {"gc-heavy"}, {"long-pauses"}),
    ("ghc/tuning/A64m-3.txt", set(), {"gc-heavy"}),
    ("ghc/trace-leak.txt", {"live-growth", "long-pauses"}, set()),
    ("ghc/trace-leak-fixed.txt", set(), {"live-growth", "long-pauses", "gc-heavy"}),
    ("ghc/batch.eventlog", {"gc-heavy"}, {"live-growth", "fragmentation", "slow-sync"}),
    ("ghc/pinned.eventlog", {"fragmentation"}, {"live-growth"}),
    ("ghc/sync.eventlog", {"slow-sync"}, {"fragmentation"}),
    ("ghc/rtsstats-new-fields.txt", {"slow-sync"}, {"live-growth"}),
    ("art/leak-to-oom-studio.log", {"near-oom", "live-growth"}, {"churn", "explicit-gc"}),
    ("art/churn.log", {"churn"}, {"near-oom", "live-growth", "explicit-gc", "large-objects"}),
    ("art/explicit-xamarin.log", {"explicit-gc"}, {"gc-heavy", "churn"}),
    ("art/large-objects-flutter-wrapped.log", {"large-objects"}, {"explicit-gc"}),
    ("julia/gc-1.12.log", {"long-pauses"}, {"thrashing"}),
])
def test_samples(sample, present, absent):
    ids = set(found(SAMPLES / sample))
    assert present <= ids and not absent & ids


@pytest.mark.parametrize("folder", ["cpython", "ghc", "art", "julia"])
def test_findings_are_few_short_and_never_repeat_a_remedy(folder):
    files = [path for path in (SAMPLES / folder).glob("*.*") if path.name != "README.md"]
    for run in runs(*files):
        remedies = [each["remedy"] for each in run["findings"]]
        assert len(set(remedies)) == len(remedies) <= 5
        for each in run["findings"]:
            assert 1 <= len(textwrap.wrap(each["remedy"], 76)) <= 2, each
            assert 1 <= len(textwrap.wrap(each["message"], 78)) <= 2, each


def test_the_gravest_finding_comes_first():
    assert list(found(SAMPLES / "art/leak-to-oom-studio.log"))[:2] == ["near-oom", "live-growth"]


@pytest.mark.parametrize("sample", ["cpython/leak.csv", "cpython/threshold-after.csv"])
def test_a_stored_report_keeps_its_findings_and_gains_none(sample):
    stored = gcplot("report", "--format", "json", SAMPLES / sample).stdout
    assert only_run(stdin=stored)["findings"] == json.loads(stored)["runs"][0]["findings"]


# Growth. A shape gives the MiB that are live at x, from 0 to 1 through the run.

def levels(shape, count, noise=0.0, seed=0):
    rng = random.Random(seed)
    return [shape(i / (count - 1)) * (1 + rng.uniform(-noise, noise)) for i in range(count)]


def majors(mebibytes):
    return [{"generation": "gen1", "elapsed": i + 1, "pause": 0.001, "live": round(size * MIB)}
            for i, size in enumerate(mebibytes)]


def grows(mebibytes, runtime="ghc", flags="without_exit", wall=None):
    return "live-growth" in found(stdin=recording(runtime, majors(mebibytes), wall, flags))


HEALTHY = {
    "steady": lambda x: 100,
    "warm-up, then a plateau": lambda x: 10 + 190 * min(x / 0.3, 1),
    "a long warm-up": lambda x: 10 + 190 * min(x / 0.7, 1),
    "a cache that fills": lambda x: 210 - 200 * math.exp(-4 * x),
    "sawtooth": lambda x: 50 + 150 * (x * 4.999 % 1),
    "two teeth": lambda x: 50 + 150 * (x * 1.999 % 1),
    "one step up": lambda x: 100 if x < 0.6 else 200,
    "a last spike": lambda x: 100 if x < 0.97 else 300,
    "shrinking": lambda x: 200 - 100 * x,
    "too small to matter": lambda x: 1 + 4 * x,
}
LEAKING = {
    "leak": lambda x: 20 + 200 * x,
    "slow leak": lambda x: 200 + 70 * x,
    "leak after a warm-up": lambda x: 10 + 190 * min(x / 0.1, 1) + 100 * x,
    "late leak": lambda x: 100 + 400 * max(x - 0.6, 0),
    "doubling": lambda x: 2 ** (8 * x),
}


@pytest.mark.parametrize("name", HEALTHY)
@pytest.mark.parametrize("count", [12, 50, 3000])
def test_healthy_shapes_do_not_grow(name, count):
    assert not any(grows(levels(HEALTHY[name], count, 0.03, seed)) for seed in range(3))


@pytest.mark.parametrize("name", LEAKING)
@pytest.mark.parametrize("count", [50, 3000])
def test_leaking_shapes_grow(name, count):
    assert all(grows(levels(LEAKING[name], count, 0.01, seed)) for seed in range(3))


def test_heavy_noise_is_not_growth():
    assert not any(grows(levels(lambda x: 100, 8, 0.5, seed)) for seed in range(20))


def test_a_leak_shows_beneath_a_sawtooth():
    assert grows([50 + i / 10 + 20 * (i % 10) for i in range(1000)])


def test_growth_needs_five_major_collections_before_exit():
    assert grows([10, 20, 30, 40, 50])
    assert not grows([10, 20, 30, 40])
    assert not grows([10, 20, 30, 40, 50], flags="")


@pytest.mark.parametrize("sample", ["gcplot/table-then-serve.stats.xz", "ghc/trace-plateau.txt.xz"])
def test_a_table_that_is_loaded_and_then_only_read_is_no_leak(sample):
    """Every major collection sees more data than the one before, and then they cease."""
    assert "live-growth" not in found(SAMPLES / sample)


def test_a_slow_exit_does_not_hide_a_leak():
    assert "live-growth" in found(SAMPLES / "gcplot/keep-sessions.stats.xz")


def test_a_leak_that_starts_late_is_found():
    message = found(SAMPLES / "gcplot/late-leak.stats.xz")["live-growth"]["message"]
    assert "from 133 k to 515 k objects" in message


@pytest.mark.parametrize("gain, expected", [(1, True), (0, False)])
def test_minor_collections_tell_whether_growth_went_on(gain, expected):
    rows = [{"generation": "gen1", "live": i * MIB} if i in (4, 8, 16, 32, 64) else
            {"generation": "gen0", "live_bound": (i if i < 64 else 64 + gain * (i - 64)) * MIB}
            for i in range(1, 120)]
    log = recording("ghc", [{**row, "allocated": MIB, "pause": 0.001} for row in rows])
    assert ("live-growth" in found(stdin=log)) == expected


@pytest.mark.parametrize("gain, wall, major_s, expected", [
    (1, 14, 0.01, True), (0, 14, 0.01, False), (1, 17, 0.01, False), (1, 17, 0.8, True),
    (1, 40, 0.8, False)])
def test_the_heap_tells_whether_growth_went_on_until_the_exit(gain, wall, major_s, expected):
    rows = [{"generation": "gen2" if i in (10, 25, 40, 55, 70, 85) else "gen0", "elapsed": i / 10,
             "pause": 0.001, "examined": i * 10000, "collected": 0,
             "heap": (i if i < 85 else 85 + gain * (i - 85)) * MIB} for i in range(1, 101)]
    rows[84]["pause"] = major_s
    log = recording("cpython", rows, wall, "without_exit")
    assert ("live-growth" in found(stdin=log)) == expected


@pytest.mark.parametrize("shape, verdict", [
    (LEAKING["leak"], "The heap keeps growing"), (HEALTHY["a long warm-up"], "Nothing stands out")])
def test_a_climbing_heap_gets_no_all_clear(shape, verdict):
    rows = [{**row, "heap": round(size * MIB)}
            for row, size in zip(python_rows(pause=0.0001), levels(shape, 500))]
    log = recording("cpython", rows, wall=5)
    assert not found(stdin=log) and verdict in text_report(log)


def test_pooled_runs_have_no_trend(tmp_path):
    for size in range(1, 9):
        (tmp_path / f"{size}.csv").write_text(
            recording("ghc", majors([size * 50] * 3), flags="without_exit"))
    assert "live-growth" not in found("--merge", *sorted(tmp_path.iterdir()))


@pytest.mark.parametrize("gain, expected", [(10 * MIB, True), (0, False)])
def test_growth_is_found_in_samples_of_counters(gain, expected):
    lives = [50 * MIB + gain * i for i in range(10)]
    log = "".join(
        f"RTSStats {{gcs = {n * 10}, major_gcs = {n}, cumulative_live_bytes = {sum(lives[:n])}, "
        f"gc_elapsed_ns = {n * 1000}, elapsed_ns = {n * 10 ** 9}, gc = GCDetails "
        "{gcdetails_gen = 0}}\n" for n in range(1, 11))
    assert ("live-growth" in found(stdin=log)) == expected


# Time.

def python_rows(count=500, pause=0.002, collected=0, examined=700, step=0.01):
    return [{"generation": "gen0", "elapsed": round(i * step, 6), "pause": pause,
             "examined": examined, "collected": collected} for i in range(count)]


def exit_row(at):
    return {"generation": "gen2", "elapsed": at, "pause": 3, "examined": 9000, "collected": 9000}


def test_heavy_gives_the_share_and_the_generation():
    finding = found(stdin=recording("cpython", python_rows(collected=350), wall=5))["gc-heavy"]
    assert "20% of the run, 100% of that in gen0" in finding["message"]
    assert "free 50%" in finding["message"]


def test_no_higher_threshold_where_collections_free_much():
    findings = found(stdin=recording("cpython", python_rows(collected=350), wall=5))
    assert list(findings) == ["gc-heavy"]
    assert "cycles" in findings["gc-heavy"]["remedy"]
    assert "threshold" not in findings["gc-heavy"]["remedy"]


def test_futile_collections_get_the_threshold_once():
    rows = python_rows()
    for row in rows[::10]:
        row["collected"] = 70
    findings = found(stdin=recording("cpython", rows, wall=5))
    assert findings["futile-collections"]["message"] == (
        "500 gen0 collections freed 1% of the objects they examined. 90% of them freed nothing.")
    assert ["set_threshold" in each["remedy"] for each in findings.values()] == [False, True]


@pytest.mark.skipif(not shutil.which("tmux"), reason="needs tmux")
def test_futile_collections_lead_to_one_that_was_futile(tmp_path):
    rows = python_rows(pause=0.0004)
    rows[100].update(pause=0.003, collected=690)
    rows[200].update(pause=0.002)
    rows[300].update(pause=0.004, generation="gen1")
    (tmp_path / "run.csv").write_text(recording("cpython", rows, wall=5))
    with tempfile.TemporaryDirectory() as short, closing(Screen(Path(short))) as screen:
        screen.start(tmp_path / "run.csv")
        screen.expect("499 gen0 collections freed")
        screen.press("Enter")
        screen.expect("[2 Timeline]", "#201  gen0")


def test_a_threshold_that_is_high_already_is_not_advised():
    findings = found(stdin=recording("cpython", python_rows(examined=50000), wall=5))
    assert "set_threshold" not in findings["futile-collections"]["remedy"]


def test_futile_without_object_counts():
    assert "futile-collections" in found(stdin=recording("cpython", python_rows(examined="")))


@pytest.mark.parametrize("rows, wall", [
    (python_rows(count=50, pause=0.004), 5), (python_rows(pause=0.0001), 5), (python_rows(), 600)])
def test_futile_collections_that_are_few_or_cheap_do_not_count(rows, wall):
    assert not found(stdin=recording("cpython", rows, wall))


def loading(scale=1):
    """Half of a stretch of `scale` seconds goes on collections."""
    rows = python_rows(count=200, pause=0.001 * scale, step=0.005 * scale)
    for row in rows[50::100]:
        row.update(generation="gen2", pause=0.2 * scale)
    return rows


def test_a_warm_up_sets_off_nothing():
    """No collection runs once the table is loaded, so gc.freeze() after loading cannot help."""
    path = SAMPLES / "gcplot/table-then-serve.stats.xz"
    assert not found(path) and "Nothing stands out after the warm-up." in gcplot(path).stdout


@pytest.mark.parametrize("scale, wall", [(1, 1.5), (30, 120)])
def test_most_of_a_run_or_a_long_time_is_no_warm_up(scale, wall):
    assert set(found(stdin=recording("cpython", loading(scale), wall))) == {
        "gc-heavy", "futile-collections", "long-pauses"}


def test_calls_to_collect_are_not_blamed_on_the_thresholds():
    findings = found(SAMPLES / "gcplot/collect-in-loop.stats.xz")
    assert list(findings) == ["gc-heavy"] and "gc.collect()" in findings["gc-heavy"]["remedy"]
    assert "gc.collect()" not in found(SAMPLES / "cpython/leak.csv")["gc-heavy"]["remedy"]


def test_the_mark_after_a_full_sweep_is_not_blamed_on_young_collections():
    rows = [{"generation": ["full", "young"][i % 2], "elapsed": i / 4, "pause": [0.02, 0.2][i % 2]}
            for i in range(20)]
    rows.append({"generation": "young", "elapsed": 5, "pause": 0.044})
    findings = found(stdin=recording("julia", rows, wall=5.5))
    assert "98% of that in or right after full collections" in findings["gc-heavy"]["message"]
    assert "(young, right after full)" in findings["long-pauses"]["message"]


def test_the_collection_at_exit_sets_off_nothing():
    rows = python_rows(pause=0.0001) + [exit_row(5)]
    assert not found(stdin=recording("cpython", rows, wall=8))
    for flag in ("without_exit", "cut_off"):
        assert {"gc-heavy", "long-pauses"} <= set(found(stdin=recording("cpython", rows, 8, flag)))


def test_the_exits_inside_a_pool_set_off_nothing(tmp_path):
    for name in "abc":
        rows = python_rows(pause=0.0001, collected=350) + [exit_row(5)]
        (tmp_path / name).write_text(recording("cpython", rows, wall=8))
    assert not found("--merge", *tmp_path.iterdir())


def test_a_short_span_is_neither_heavy_nor_called_healthy():
    log = recording("cpython", python_rows(count=80, pause=0.004, collected=350))
    assert not found(stdin=log)
    assert "Nothing stands out" not in text_report(log)


def test_only_a_run_that_could_be_judged_is_called_healthy():
    healthy = python_rows(pause=0.0001)
    assert "Nothing stands out" in text_report(recording("cpython", healthy, wall=5))
    assert "Too little data to judge." in text_report(recording("cpython", healthy[:2]))


def test_a_stored_report_gets_no_verdict():
    log = recording("cpython", python_rows(pause=0.0001), wall=5)
    text = text_report(gcplot("report", "--format", "json", "-", stdin=log).stdout)
    assert "Too little" not in text and "Nothing stands out" not in text


@pytest.mark.parametrize("parts, expected", [
    ("9.00 M allocations: 900.000 MiB, 40.00% gc time", "Allocate less"),
    ("99.00% gc time", "GC.gc()"),
    ("9.00 M allocations: 900.000 MiB, 40.00% gc time, 95.00% compilation time", None),
    ("9.00 M allocations: 900.000 MiB, 4.00% gc time", None),
])
def test_julia_timings(parts, expected):
    finding = found(stdin=f"  2.000000 seconds ({parts})\n").get("gc-heavy")
    assert expected in finding["remedy"] if expected else finding is None


@pytest.mark.parametrize("long_ones, expected", [
    ({7: 0.15}, None),
    ({0: 0.9}, None),
    ({7: 0.25}, "One pause took 250 ms (gen0), in collection 8."),
    ({3: 0.11, 7: 0.15},
     "2 pauses passed 100 ms. The longest took 150 ms (gen0), in collection 8."),
])
def test_long_pauses(long_ones, expected):
    rows = [{"generation": "gen0", "pause": long_ones.get(i, 0.001)} for i in range(20)]
    finding = found(stdin=recording("cpython", rows)).get("long-pauses", {})
    assert finding.get("message") == expected


def test_a_long_pause_includes_the_wait_for_threads():
    rows = [{"generation": f"gen{i % 2}", "pause": 0.01, "sync": 0.3 if i == 4 else 0}
            for i in range(10)]
    finding = found(stdin=recording("ghc", rows))["long-pauses"]
    assert "310 ms" in finding["message"] and "wait" in finding["remedy"]


@pytest.mark.parametrize("sync, expected", [(0.03, "-fno-omit-yields"), (0.008, "-N"), (0.002, "")])
def test_slow_sync(sync, expected):
    rows = [{"generation": "gen0", "elapsed": i / 20, "pause": 0.01, "sync": sync}
            for i in range(100)]
    finding = found(stdin=recording("ghc", rows, wall=5)).get("slow-sync")
    assert expected in finding["remedy"] if expected else finding is None


# Memory.

@pytest.mark.parametrize("live, unused, expected", [
    (2, [80] * 8, True),
    (2, [80] * 3 + [2] * 5, False),
    (80, [80] * 8, False),
    (2, [800 * 0.8 ** i for i in range(20)], False),
    (0.1, [4] * 8, False),
])
def test_fragmentation_is_unused_heap_that_stays(live, unused, expected):
    rows = [{**row, "fragmentation": round(size * MIB)}
            for row, size in zip(majors([live] * len(unused)), unused)]
    assert ("fragmentation" in found(stdin=recording("ghc", rows))) == expected


@pytest.mark.parametrize("tight, expected", [(8, True), (3, False)])
def test_thrashing(tight, expected):
    log = "".join(
        "\nGC: pause 50.00ms. collected 1.000000MB. full \nHeap stats: bytes_mapped 900.00 MB, "
        f"bytes_resident 900.00 MB,\nheap_size {size}.00 MB, heap_target 800.00 MB, "
        "Fragmentation 0.900\n" for size in [400] * 5 + [810] * tight)
    finding = found(stdin=log).get("thrashing")
    assert "--heap-size-hint" in finding["remedy"] if expected else finding is None


# Android, whose log holds only the slow and the explicit collections.

def logcat(count, gap_s, cause="Background", freed="8MB", large="0B", pause="1ms", start_s=0):
    def line(at):
        return (f"03-14 {9 + at // 3600:02.0f}:{at // 60 % 60:02.0f}:{at % 60:06.3f}  4312  4321 I "
                f"example.app: {cause} concurrent copying GC freed 1000({freed}) AllocSpace "
                f"objects, 2({large}) LOS objects, 50% free, 20MB/40MB, paused {pause} total "
                "120ms\n")
    return "".join(line(start_s + i * gap_s) for i in range(count))


def test_a_sample_has_no_share_of_the_time():
    assert "gc-heavy" not in found(stdin=logcat(100, 0.125, pause="15ms"))


def test_explicit_collections_must_be_frequent():
    assert "40 collections in 78.0 s" in found(stdin=logcat(40, 2, "Explicit"))[
        "explicit-gc"]["message"]
    assert not found(stdin=logcat(40, 300, "Explicit"))
    assert not found(stdin=logcat(5, 2, "Explicit"))


def test_churn_must_last():
    assert "churn" in found(stdin=logcat(200, 0.25))
    assert not found(stdin=logcat(35, 0.25))
    assert not found(stdin=logcat(200, 5))


def test_one_large_buffer_is_not_a_habit():
    assert "75%" in found(stdin=logcat(20, 5, large="24MB"))["large-objects"]["message"]
    assert not found(stdin=logcat(20, 5) + logcat(1, 5, large="400MB", start_s=200))


def test_a_huge_request_is_told_from_a_full_heap():
    log = logcat(3, 5) + (
        '03-14 09:00:20.000  4312  4321 W example.app: Throwing OutOfMemoryError "Failed to '
        "allocate a 900000000 byte allocation with 20971520 free bytes and 236MB until OOM, "
        'target footprint 41943040, growth limit 268435456"\n')
    finding = found(stdin=log)["near-oom"]
    assert "After full collections, live data reached 20.0 MiB of the 256" in finding["message"]
    assert "huge" in finding["remedy"]


def test_growth_counts_though_it_slows_the_program_down():
    """A megabyte in four survives, and each collection takes longer than the one before."""
    majors = {2 ** power for power in range(2, 11)}
    rows = [{"generation": f"gen{int(number in majors)}", "elapsed": (number / 300) ** 3,
             "pause": 0.001, "allocated": MIB,
             "live": number * MIB // 4 if number in majors else ""}
            for number in range(1, 1100)]
    assert "live-growth" in found(stdin=recording("ghc", rows, flags="without_exit"))


def test_without_a_clock_there_is_no_plain_all_clear():
    rows = [{"generation": "gen0", "pause": 0.001, "examined": 700, "collected": 600}] * 200
    assert "without a clock" in text_report(recording("cpython", rows))
    assert "Nothing stands out.\n" in text_report(recording("cpython", rows, wall=60))

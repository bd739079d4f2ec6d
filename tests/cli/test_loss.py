"""What is known to be missing makes figures partial, and no gate passes on them."""
import json
import subprocess

import pytest

from harness import SAMPLES, gcplot, only_run, runs
from made_up import logcat_line, recording, report, stats_csv, stored_run, write

LINE = "GC: pause 10.00ms. collected 36.400000MB. incr\n"
TORN = "GC: pause 9served 40 requests\n"
STATS = ("[{{'collections': {0}, 'collected': 1}}, {{'collections': 0, 'collected': 0}}, "
         "{{'collections': 0, 'collected': 0}}]\n")
BROKEN_STATS = STATS.format("1x")
DAMAGED = {
    "julia": LINE * 3 + TORN + LINE * 3,
    "csv": stats_csv([(0, 0.01), (0, "0.0x"), (0, 0.01)]),
    "csv of two processes": stats_csv([(0, 0.01, 7), (0, "0.0x", 8), (0, 0.01, 8)], "pid"),
    "recording": recording({"pauses": [0.01, "0.0x", 0.01]}),
    "debug log": "gc: collecting generation 0...\ngc: done, 1 unreachable, 0 uncollectable, "
                 "0.0100s elapsed\ngc: collecting generation 7...\n",
    "last sample": STATS.format(5) + BROKEN_STATS,
}


@pytest.mark.parametrize("name", DAMAGED)
@pytest.mark.parametrize("form", [None, "json"])
def test_damage_makes_figures_partial_and_an_upper_budget_undecided(name, form):
    text = DAMAGED[name]
    text = gcplot("--format", form, "-", stdin=text).stdout if form else text
    assert all("collections" in run["partial"] for run in runs(stdin=text))
    done = gcplot("--fail-if", "collections > 100", "-", stdin=text, status=2)
    assert "data is missing" in done.stderr and "Nothing stands out" not in done.stdout
    gcplot("--fail-if", "collections > 0", "-", stdin=text, status=1)


def test_loss_survives_an_export_of_rows():
    rows = gcplot("--format", "csv", "-", stdin=DAMAGED["julia"]).stdout
    gcplot("--fail-if", "pause.max > 1s", "-", stdin=rows, status=2)


def test_damage_leaves_alone_what_it_does_not_touch():
    assert only_run(stdin=STATS.format(5) + BROKEN_STATS + STATS.format(9))["partial"] == []
    sound, torn = runs(stdin=f"a-1 | {LINE}b-1 | {LINE}b-1 | {TORN}")
    assert sound["partial"] == [] and "pause.total" in torn["partial"]
    gcplot("--fail-if", "pause.p50 > 1s", "-", stdin=DAMAGED["julia"])


def test_a_finding_survives_a_damaged_record():
    rows = [(0, "x" if n == 50 else 0.05, 1_700_000_000 + n / 10) for n in range(100)]
    run = only_run(stdin=stats_csv(rows, "timestamp"))
    assert run["has_loss"] and "gc-heavy" in [finding["id"] for finding in run["findings"]]


def test_a_whole_run_that_is_lost_keeps_the_gate_shut():
    timing = "  1.000000 seconds (1.00 M allocations: 76.294 MiB, 10.00% gc time)\n"
    text = timing + "  2.000000 seconds (1.00 M allocations: 7served\n" + timing
    assert [run["partial"] for run in runs(stdin=text)] == [[], []]
    gcplot("--fail-if", "pause.total > 1s", "-", stdin=text, status=2)


def test_a_sample_by_nature_is_still_checked():
    log = logcat_line("03-14 09:26:55.000", 100, "com.example")
    assert "partial figure" in gcplot("--fail-if", "pause.max > 1s", "-", stdin=log).stderr


@pytest.mark.parametrize("base, new, change, status", [
    (1, "at least 0", None, 2), (1, "at least 1.02", 0.02, 2), (1, "at least 2", 1, 1),
    ("at least 1", 2, None, 2), ("at least 1", 0.5, -0.5, 0), ("at least 0", 1, None, 2)])
def test_a_lower_bound_only_tells_of_a_change_in_one_direction(tmp_path, base, new, change, status):
    def side(value):
        partial = ["pause.total"] if isinstance(value, str) else []
        return report(stored_run({"pause.total": float(str(value).split()[-1])}, partial=partial))

    paths = write(tmp_path, base=side(base), new=side(new))
    done = gcplot("diff", "--format", "json", *paths, "--fail-if", "pause.total > +5%",
                  status=status)
    found = json.loads(done.stdout)["comparisons"][0]["metrics"]["pause.total"]
    assert found["change"] == pytest.approx(change)
    assert "100" not in gcplot("diff", *paths).stdout.split("\n")[1]


def test_times_rounded_to_zero_are_no_total_of_zero():
    run = only_run(stdin="  Gen  0   0 colls,  0 par  0.000s   0.000s   0.0000s   0.0000s\n"
                         "  Gen  1   2 colls,  0 par  0.000s   0.000s   0.0002s   0.0003s\n"
                         "  GC      time    0.000s  (  0.000s elapsed)\n")
    assert run["metrics"]["pause.total"] == 0.0003 and "pause.total" in run["partial"]
    assert "gen0.pause.total" not in run["partial"]


JULIA_LOG = (SAMPLES / "julia/gc-1.12.log").read_bytes()


def test_lz4_is_unpacked():
    packed = subprocess.check_output(["lz4", "-c"], input=JULIA_LOG)
    count = JULIA_LOG.count(b"GC: pause")
    assert only_run(stdin=packed)["metrics"]["collections"] == count
    assert only_run(stdin=packed * 2)["metrics"]["collections"] == 2 * count
    assert "lz4 data is cut off" in gcplot("-", stdin=packed[:-9], status=None).stderr
    assert "corrupt" in gcplot("-", stdin=packed[:-1] + b"?", status=2).stderr


@pytest.mark.parametrize("name, pack", [
    ("legacy", lambda data: subprocess.check_output(["lz4", "-lc"], input=data)),
    ("lzma", lambda data: subprocess.check_output(["xz", "-c", "--format=lzma"], input=data)),
    ("7z", lambda data: b"7z\xbc\xaf\x27\x1c" + data), ("lzop", lambda data: b"\x89LZO\0" + data),
    ("snappy", lambda data: b"\xff\x06\0\0sNaPpY" + data),
    ("journal", lambda data: b"LPKSHHRH" + data)])
def test_packings_that_are_not_read_are_refused_by_name(name, pack):
    done = gcplot("-", stdin=pack(JULIA_LOG), status=2)
    assert name in done.stderr and done.stdout == ""

"""--merge."""
import csv

from harness import SAMPLES, gcplot, metrics, only_run
from made_up import EPOCH, logcat_line, report, stats_csv, stored_run, write
from pytest import approx


def test_counts_and_walls_add_up_and_percentiles_are_of_all_pauses():
    path = SAMPLES / "cpython/fork-two-pids.csv"
    with open(path) as file:
        rows = list(csv.DictReader(file))
    pauses = sorted(float(row["collection_time"]) for row in rows)
    wall = 0
    for pid in {row["pid"] for row in rows}:
        first, *_, last = (row for row in rows if row["pid"] == pid)
        wall += (float(last["timestamp"]) - float(first["timestamp"])
                 + float(last["collection_time"]))
    pool = only_run("--merge", path)
    assert pool["pid"] is None
    assert pool["metrics"]["collections"] == len(rows)
    assert pool["metrics"]["pause.p50"] == approx(pauses[(len(pauses) - 1) // 2])
    assert pool["metrics"]["pause.mean"] == approx(sum(pauses) / len(pauses))
    assert pool["metrics"]["wall"] == approx(wall, rel=1e-4)
    assert pool["metrics"]["gc_share"] == approx(sum(pauses) / wall, rel=1e-4)


def test_only_what_every_run_has_is_kept(tmp_path):
    files = write(tmp_path,
                  a=stats_csv([(0, 1, 50, EPOCH), (2, 4, 70, EPOCH + 9)],
                              "total_objects", "timestamp"),
                  b=stats_csv([(0, 3)]))
    pool = metrics("--merge", *files)
    assert (pool["pause.total"], pool["gen0.pause.mean"], pool["gen2.pause.max"]) == (8, 2, 4)
    assert not [name for name in pool if "examined" in name or name in ("wall", "gc_share")]


def test_totals_are_pooled_without_inventing_percentiles():
    pool = metrics("--merge", stdin=report(
        stored_run({"collections": 1, "pause.total": 4, "pause.mean": 4, "pause.max": 4,
                    "pause.p50": 4, "wall": 5, "gc_share": 0.8, "live.mean": 7}),
        stored_run({"collections": 4, "pause.total": 6, "pause.mean": 1.5, "pause.max": 3,
                    "pause.p50": 1, "wall": 15, "gc_share": 0.4, "live.mean": 9})))
    assert pool == {"collections": 5, "pause.total": 10, "pause.mean": 2, "pause.max": 4,
                    "stops": 5, "stop.total": 10, "stop.mean": 2, "stop.max": 4,
                    "wall": 20, "gc_share": 0.5}


def test_a_reported_mean_outlives_a_total_that_was_rounded_away():
    pool = metrics("--merge", stdin=report(
        stored_run({"collections": 1, "pause.total": 0, "pause.mean": 0.0004}),
        stored_run({"collections": 3, "pause.total": 0, "pause.mean": 0.0001})))
    assert pool["pause.mean"] == approx(0.0007 / 4)


def test_a_process_that_never_collected_costs_the_others_nothing(tmp_path):
    files = write(tmp_path,
                  idle=report(stored_run({"collections": 0}, runtime="cpython")),
                  a=stats_csv([(0, 1, 10)], "total_objects"),
                  b=stats_csv([(0, 2, 20), (1, 3, 30)], "total_objects"))
    pool = metrics("--merge", *files)
    assert (pool["collections"], pool["pause.p50"], pool["examined.total"]) == (3, 2, 60)


def test_a_partial_figure_makes_the_sum_partial():
    pool = only_run("--merge", stdin=report(
        stored_run({"pause.total": 1, "cpu": 2}, partial=["pause.total"]),
        stored_run({"pause.total": 1, "cpu": 2})))
    assert pool["partial"] == ["pause.total", "stop.total"]


def test_runtimes_are_not_mixed():
    text = report(stored_run({"wall": 1}), stored_run({"wall": 1}, runtime="julia"))
    message = gcplot("report", "--merge", "-", stdin=text, status=2).stderr
    assert "GHC" in message and "Julia" in message


def test_different_apps_are_never_pooled():
    text = (logcat_line("03-14 09:00:00.000", 100, "com.shop")
            + logcat_line("03-14 09:00:01.000", 200, "com.mail")
            + logcat_line("03-14 09:00:02.000", 300, "com.shop"))
    assert "--label" in gcplot("report", "--merge", "-", stdin=text, status=2).stderr
    assert metrics("--merge", "--label", "shop", stdin=text)["collections"] == 2


def test_a_tag_that_was_cut_short_is_the_same_app():
    labels = ["m.android.phon", "com.android.phone", "m.android.phone"]
    text = report(*(stored_run({"collections": 1}, runtime="art", label=each) for each in labels))
    pool = only_run("--merge", stdin=text)
    assert (pool["label"], pool["metrics"]["collections"]) == ("com.android.phone", 3)

"""--run, --pid and --label."""
import pytest
from harness import gcplot, runs
from made_up import EPOCH, repeats, report, stats_csv, stored_run, write

APPS = report(*(stored_run({"wall": pid}, runtime="art", pid=pid, label=label) for pid, label in [
    (1, "com.shop"), (2, "com.shop:sync"), (3, "om.example.feed"), (4, "m.android.phon"),
    (5, None)]))


@pytest.mark.parametrize("options, pids", [
    (["--run", "2"], [2]),
    (["--run", "5", "--run", "1"], [1, 5]),
    (["--pid", "3"], [3]),
    (["--label", "shop"], [1, 2]),
    (["--label", "shop", "--pid", "2"], [2]),
    (["--label", "com.example.feed"], [3]),
    (["--label", "com.android.phone"], [4]),
])
def test_a_run_must_match_each_option(options, pids):
    assert [run["pid"] for run in runs(*options, stdin=APPS)] == pids


@pytest.mark.parametrize("options", [["--run", "6"], ["--pid", "9"], ["--label", "mail"]])
def test_no_match_lists_what_there_is(options):
    assert "com.shop:sync" in gcplot("report", *options, "-", stdin=APPS, status=2).stderr


def test_runs_are_numbered_across_inputs(tmp_path):
    files = write(tmp_path, a=repeats("wall", [1, 2]), b=repeats("wall", [3, 4]))
    assert [run["metrics"]["wall"] for run in runs("--run", "3", *files)] == [3]


def test_each_run_is_clipped_before_they_are_pooled(tmp_path):
    def log(start):
        return stats_csv([(0, 0.5, start + offset) for offset in (0, 10, 20, 30)], "timestamp")

    files = write(tmp_path, a=log(EPOCH), b=log(EPOCH + 999))
    (pool,) = runs("--merge", "--from", "10s", "--to", "25s", *files)
    assert (pool["metrics"]["collections"], pool["metrics"]["wall"]) == (4, 30)


def test_a_run_without_the_axis_is_left_out_with_a_warning(tmp_path):
    files = write(tmp_path, a=stats_csv([(0, 1), (0, 2)]), b=repeats("collections", [7]))
    assert "1 of 2 runs left out" in gcplot("report", "--from", "2", *files).stderr

"""gcplot diff: what is paired, and the figures."""
import json
import re
from statistics import median

import pytest
from harness import SAMPLES, gcplot
from made_up import logcat_line, repeats, report, stats_csv, stored_run, write
from pytest import approx

SMALL = sorted(SAMPLES.glob("ghc/tuning/A1m-*"))
LARGE = sorted(SAMPLES.glob("ghc/tuning/A64m-*"))


def diff(*args, status=0):
    return gcplot("diff", "--format", "json", *args, status=status)


def comparisons(*args):
    return json.loads(diff(*args).stdout)["comparisons"]


def changes(done, metric):
    return {each["label"]: each["metrics"][metric]["change"]
            for each in json.loads(done.stdout)["comparisons"]}


def test_medians_over_repeats():
    def heap(paths):
        return median(int(re.search(r'"max_mem_in_use_bytes", "(\d+)', path.read_text())[1])
                      for path in paths)

    (comparison,) = comparisons(*SMALL, "--vs", *LARGE)
    assert (comparison["label"], comparison["base_runs"], comparison["new_runs"]) == (None, 5, 5)
    assert comparison["metrics"]["heap.max"] == {
        "base": heap(SMALL), "new": heap(LARGE), "change": approx(heap(LARGE) / heap(SMALL) - 1),
        "p": approx(2 / 252), "verdict": "higher"}
    assert comparison["metrics"]["pause.total"]["verdict"] == "lower"
    assert comparison["metrics"]["allocated.total"]["verdict"] == "same"


def test_runs_against_themselves_show_no_difference():
    (comparison,) = comparisons(*SMALL, "--vs", *SMALL)
    found = {(each["verdict"], each["p"]) for each in comparison["metrics"].values()}
    assert found == {("same", 1)}


@pytest.mark.parametrize("base, new, change, p, verdict", [
    ([1, 2, 3], [7, 8, 8, 9], 3, None, "untested"),
    ([1, 2, 2, 3], [7, 8, 8, 9], 3, 2 / 70, "higher"),
    ([8] * 4, [2] * 4, -0.75, 2 / 70, "lower"),
    ([100] * 4, [101] * 4, 0.01, 2 / 70, "same"),
    ([100] * 4, [102] * 4, 0.02, 2 / 70, "higher"),
    ([1, 2, 3, 5], [4, 6, 7, 8], 1.6, 4 / 70, "inconclusive"),
    ([0] * 4, [1] * 4, None, 2 / 70, "higher"),
    ([0] * 4, [0] * 4, None, 1, "same"),
])
def test_verdicts(tmp_path, base, new, change, p, verdict):
    (comparison,) = comparisons(*write(tmp_path, a=repeats("wall", base), b=repeats("wall", new)))
    assert comparison["metrics"] == {"wall": {
        "base": median(base), "new": median(new), "change": approx(change), "p": approx(p),
        "verdict": verdict}}


def test_the_run_is_the_sample_and_never_the_pause(tmp_path):
    files = write(tmp_path, a=stats_csv([(0, 1)] * 500), b=stats_csv([(0, 2)] * 500))
    (comparison,) = comparisons(*files)
    assert {each["verdict"] for each in comparison["metrics"].values()} == {"untested"}


def test_the_processes_of_an_execution_are_pooled_unless_chosen(tmp_path):
    text = stats_csv([(0, 1, 11), (0, 2, 22), (0, 4, 11)], "pid")
    files = write(tmp_path, a=text, b=text + text)
    (pooled,) = comparisons(*files)
    assert (pooled["base_runs"], pooled["new_runs"]) == (1, 2)
    assert pooled["metrics"]["pause.total"]["new"] == 7
    assert comparisons("--pid", "22", *files)[0]["metrics"]["pause.total"]["new"] == 2


def test_folders_are_paired_by_file_name(tmp_path):
    write(tmp_path / "old", web=repeats("wall", [2]), jobs=repeats("wall", [4]),
          gone=repeats("wall", [1]))
    write(tmp_path / "new", web=repeats("wall", [3]), jobs=repeats("wall", [1]),
          added=repeats("wall", [1]))
    done = diff(tmp_path / "old", f"{tmp_path}/new/")
    assert changes(done, "wall") == {"web": 0.5, "jobs": -0.75}
    assert re.search("no partner .* gone", done.stderr)
    assert re.search("no partner .* added", done.stderr)


def test_a_folder_of_baselines_meets_a_folder_of_logs(tmp_path):
    write(tmp_path / "old", **{"web.json": repeats("pause.total", [2], runtime="cpython")})
    write(tmp_path / "new", **{"web.csv": stats_csv([(0, 3)])})
    assert changes(diff(tmp_path / "old", tmp_path / "new"), "pause.total") == {"web": 0.5}


def test_each_further_side_is_compared_with_the_base(tmp_path):
    a, b, c = write(tmp_path, a=repeats("wall", [4]), b=repeats("wall", [2]),
                    c=repeats("wall", [5]))
    found = comparisons(a, "--vs", b, "--vs", c)
    assert [each["metrics"]["wall"]["change"] for each in found] == [-0.5, 0.25]
    assert [each["new_name"] for each in found] == ["b", "c"]


def test_apps_are_paired_by_name(tmp_path):
    def log(*apps):
        return "".join(logcat_line("03-14 09:00:00.000", *app) for app in apps)

    done = diff(*write(tmp_path, a=log((100, "com.shop", 2), (200, "com.mail", 4)),
                       b=log((300, "com.mail", 1), (400, "com.shop", 3), (500, "com.maps", 9))))
    assert changes(done, "pause.total") == approx({"com.shop": 0.5, "com.mail": -0.75})
    assert re.search("no partner .* com.maps", done.stderr)


def test_apps_without_names_must_be_chosen(tmp_path):
    text = report(*(stored_run({"wall": 1}, runtime="art", pid=pid, execution=0) for pid in (1, 2)))
    files = write(tmp_path, a=text, b=text)
    assert "--pid" in diff(*files, status=2).stderr
    assert len(comparisons("--pid", "2", *files)) == 1


def test_named_time_lines_are_paired_by_label(tmp_path):
    def lines(*timings):
        return "".join(f"{name}: {seconds:.6f} seconds (9 allocations: 1.000 KiB)\n"
                       for name, seconds in timings)

    done = diff(*write(tmp_path, a=lines(("load", 1), ("solve", 4), ("load", 3)),
                       b=lines(("solve", 1), ("load", 3))))
    assert changes(done, "wall") == {"load": 0.5, "solve": -0.75}


def test_unnamed_time_lines_are_repeats():
    (comparison,) = comparisons(SAMPLES / "julia/repl-before.txt", SAMPLES / "julia/repl-after.txt")
    assert (comparison["base_runs"], comparison["new_runs"]) == (3, 3)
    assert comparison["metrics"]["wall"]["change"] == approx(2.907817 / 2.125155 - 1)


def test_a_stored_report_serves_as_the_base():
    assert (comparisons(SAMPLES / "baseline/ghc-A1m.json", "--vs", *LARGE)[0]["metrics"]["wall"]
            == comparisons(*SMALL, "--vs", *LARGE)[0]["metrics"]["wall"])


@pytest.mark.parametrize("keys, warning", [
    ({"partial": ["wall"]}, "partial"), ({"wall_is_span": True}, "span"),
    ({"cut_off": True}, "cut off"),
])
def test_unlike_figures_are_warned_of(tmp_path, keys, warning):
    files = write(tmp_path, a=repeats("wall", [1]), b=repeats("wall", [1], **keys))
    assert warning in diff(*files).stderr.replace(str(tmp_path), "")


@pytest.mark.parametrize("new, cause", [
    (repeats("wall", [1], runtime="julia"), "different runtimes"),
    (repeats("cpu", [1]), "no metric in common"),
    ("nothing here\n", "no GC data"),
], ids=range(3))
def test_what_cannot_be_compared_is_an_error(tmp_path, new, cause):
    done = diff(*write(tmp_path, a=repeats("wall", [1]), b=new), status=2)
    assert cause in done.stderr and not done.stdout


@pytest.mark.parametrize("args", [
    ["tiny-stream.edges", "tiny-stream.nodes"],
    ["tiny-stream.edges", "--vs", "tiny-stream.nodes", "tiny-stream.strings"],
])
def test_two_files_of_one_snapshot_are_not_two_sides(args):
    done = gcplot("diff", *args, cwd=SAMPLES / "snapshot", status=2)
    assert "tiny-stream.edges and tiny-stream.nodes are parts of one snapshot" in done.stderr


@pytest.mark.parametrize("args", [[], [SAMPLES / "ghc/machine-9.0.txt"], [SAMPLES],
                                  ["a", "b", "c"], ["a", "--vs"], ["--vs", "a"]])
def test_sides_must_be_clear(args):
    assert "--vs" in diff(*args, status=2).stderr

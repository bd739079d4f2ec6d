"""A stored JSON report, read back."""
import json

import pytest
from harness import SAMPLES, gcplot, only_run, runs
from made_up import repeats, report, stored_run, write

INPUTS = sorted(path for path in SAMPLES.rglob("*") if path.is_file() and path.suffix != ".md")


def lasting_part(report_text):
    """All but where a run was read from, and the paths to a snapshot's objects."""
    def keep(members):
        return {key: value for key, value in members
                if key not in ("source", "formats", "path", "mostly")}

    return json.loads(report_text, object_pairs_hook=keep)


@pytest.mark.parametrize("path", INPUTS, ids=lambda path: str(path.relative_to(SAMPLES)))
def test_a_report_reads_back_as_it_stands(path):
    stored = gcplot("report", "--format", "json", path).stdout
    again = gcplot("report", "--format", "json", "-", stdin=stored).stdout
    assert lasting_part(again) == lasting_part(stored)


def test_keys_may_be_sorted_and_unknown_ones_added():
    run = stored_run({"wall": 2, "young.pause.max": 1, "novelty.max": [3]}, runtime="custom",
                     partial=["wall"], label="x", extra={"runs": []})
    read = only_run(stdin=json.dumps({"schema": 1, "runs": [run]}, sort_keys=True))
    assert read["formats"] == ["gcplot-json"]
    assert read["metrics"] == {"wall": 2, "young.pause.max": 1, "young.stop.max": 1}
    assert (read["partial"], read["label"]) == (["wall"], "x")


def test_executions_keep_their_processes_and_follow_earlier_files(tmp_path):
    text = report(*(stored_run({"wall": 1}, execution=number) for number in (7, 3, 7, 9, 3)))
    read = runs(*write(tmp_path, a=text, b=text))
    assert [run["execution"] for run in read] == [0, 1, 0, 2, 1, 3, 4, 3, 5, 4]


def test_no_mean_or_share_is_made_of_figures_that_did_not_give_one():
    figures = {"collections": 10, "pause.total": 1, "wall": 20}
    assert only_run(stdin=report(stored_run(figures)))["metrics"] == {
        **figures, "stops": 10, "stop.total": 1}


@pytest.mark.parametrize("text, cause", [
    ('{"schema": 2, "runs": [{"new": "shape"}]}', "schema 2"),
    ('{"runs": [{"runtime": "ghc", "metrics": {"wall": 1}}], "schema": 12}', "schema 12"),
    ('{"schema": 1, "comparisons": [], "budgets": []}', "output of gcplot diff"),
    ('{"schema": 1, "runs": [{"runtime": "cobol", "metrics": {}}]}', '"runtime"'),
    ('{"version": 1, "runs": [{"runtime": "ghc", "metrics": {"wall": 1}}]}', "no GC data"),
], ids=range(5))
def test_what_is_no_baseline_is_refused(text, cause):
    assert cause in gcplot("report", "-", stdin=text, status=2).stderr


@pytest.mark.parametrize("value", ["-1", "1e999", "null", '"2"'])
def test_a_bad_value_costs_only_itself(value):
    text = report(stored_run({"wall": 777, "cpu": 1})).replace("777", value)
    assert only_run(stdin=text)["metrics"] == {"cpu": 1}
    assert "wall" in gcplot("report", "--strict", "-", stdin=text, status=2).stderr


def test_a_cut_off_file_keeps_its_whole_runs():
    text = repeats("wall", [1, 2, 345])
    text = text[:text.index("45")]
    assert [run["metrics"]["wall"] for run in runs(stdin=text)] == [1, 2]
    gcplot("report", "--strict", "-", stdin=text, status=2)

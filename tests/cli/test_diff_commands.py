"""gcplot diff --commands, which runs the sides itself."""
import json
import shlex

import pytest
from harness import gcplot
from recording import PYTHON


@pytest.fixture
def job(tmp_path):
    """Makes the command for a program that notes its turn, and collects so many times."""
    (tmp_path / "job.py").write_text("""
import gc, sys
open("turns", "a").write(sys.argv[1])
print("hidden", sys.argv[2])
for _ in range(int(sys.argv[1])):
    gc.collect()
sys.exit(int(sys.argv[3]))""")
    return lambda count, status=0: f"{PYTHON} job.py {count} s3cret {status}"


def diff(folder, *args, status=0):
    return gcplot("diff", "--commands", *args, cwd=folder, status=status)


def test_six_rounds_in_turns_with_the_output_hidden(tmp_path, job):
    done = diff(tmp_path, job(2), job(7), "--format", "json")
    (comparison,) = json.loads(done.stdout)["comparisons"]
    majors = comparison["metrics"]["gen2.collections"]
    assert (majors["base"], majors["new"], majors["verdict"]) == (2, 7, "higher")
    assert (comparison["base_runs"], comparison["new_runs"], comparison["in_turns"]) == (6, 6, True)
    turns = (tmp_path / "turns").read_text()
    assert [set(turns[i:i + 2]) for i in range(0, len(turns), 2)] == [{"2", "7"}] * 6
    assert "s3cret" not in done.stdout + done.stderr
    assert "round 6 of 6" in done.stderr and "\r" not in done.stderr


def test_a_budget_decides_the_status(tmp_path, job):
    rule = ["--repeat", 1, "--fail-if", "gen2.collections > +50%"]
    diff(tmp_path, job(2), job(3), *rule)
    diff(tmp_path, job(2), job(4), *rule, status=1)


def test_a_failure_ends_the_series_and_shows_its_last_lines(tmp_path, job):
    done = diff(tmp_path, job(2), job(1, status=3), status=2)
    assert "ended with status 3" in done.stderr and "hidden s3cret" in done.stderr
    assert "failed" in done.stdout and (tmp_path / "turns").read_text() == "21"
    diff(tmp_path, job(2), job(1, status=3), "--ignore-failure", "--repeat", 2)


def test_the_shell_gets_the_line_as_it_was_typed(tmp_path, job):
    text = "two  blanks, 'quotes' and a $"
    diff(tmp_path, job(1), f"X=1 {job(1)} && printf %s {shlex.quote(text)} >out", "--repeat", 1)
    assert (tmp_path / "out").read_text() == text


def test_saved_runs_compare_the_same_later(tmp_path, job):
    now = diff(tmp_path, job(5), job(1), job(3), "--repeat", 2, "-s", "all.stats").stdout
    assert gcplot("diff", "all.stats", cwd=tmp_path).stdout == now
    assert now.startswith("#1 ")


def test_a_haskell_program_is_found_behind_the_shell(tmp_path, build):
    done = diff(tmp_path, f"{build()} 1 0 >/dev/null", f"cd . && {build()} 4 0", "--repeat", 1,
                "--format", "json")
    (comparison,) = json.loads(done.stdout)["comparisons"]
    assert comparison["metrics"]["allocated.total"]["change"] == pytest.approx(3, rel=0.2)


@pytest.mark.parametrize("args, cause", [(["one"], "two commands"), (["", "true"], "empty")])
def test_wrong_usage(tmp_path, args, cause):
    assert cause in diff(tmp_path, *args, status=2).stderr


def test_time_outside_the_recorded_process_counts(tmp_path, job):
    done = diff(tmp_path, job(1), job(1) + "; sleep 3", "--repeat", 1, "--format", "json",
                "--fail-if", "wall >= 3s", status=1)
    assert json.loads(done.stdout)["comparisons"][0]["metrics"]["wall"]["new"] >= 3


@pytest.mark.parametrize("line, label", [
    ("./run.sh --lang python3 --token hunter2 >/dev/null", "./run.sh"),
    ('echo "use python3 hunter2" >/dev/null; {job}', "{python} job.py"),
    ("cd . && TOKEN=hunter2 timeout 99 ./run.sh hunter2", "./run.sh"),
    ("{job} >hunter2 # python3 hunter2", "{python} job.py"),
])
def test_a_shell_lines_arguments_stay_out_of_labels(tmp_path, job, line, label):
    (tmp_path / "run.sh").write_text(f"#!/bin/sh\n{job(1)}")
    (tmp_path / "run.sh").chmod(0o755)
    done = diff(tmp_path, f"{PYTHON} -c pass", line.format(job=job(1)), "--repeat", 1,
                "-s", "saved")
    assert f"round 1 of 1: {label.format(python=PYTHON)} (" in done.stderr
    assert "hunter2" not in done.stdout + done.stderr + (tmp_path / "saved").read_text()

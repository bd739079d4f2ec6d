"""A command line's arguments stay out of recordings and reports, unless they are asked for."""
import pytest

from harness import SAMPLES, gcplot, only_run
from recording import PYTHON, SAVED, record, saved_runs

SUMMARY = (SAMPLES / "ghc/machine-7.10.txt").read_text().split("\n", 1)[1]
APP = """
import os, subprocess, sys
subprocess.run([sys.executable, "-X", "hunter2", "-c", "'hunter2'", "hunter2"])
subprocess.run([sys.executable, "-Ic", "import time; time.sleep(0.3) # hunter2"])
subprocess.run([sys.executable, "-um", "this", "hunter2"], stdout=subprocess.DEVNULL)
os.fork() and os.wait()
"""


@pytest.mark.parametrize("wrapper", [
    [], ["env", "KEY=hunter2"], ["timeout", "600"], ["sh", "-c", 'exec "$@" # hunter2', "sh"]])
def test_no_argument_reaches_a_recording(tmp_path, wrapper):
    (tmp_path / "app.py").write_text(APP)
    done = record(tmp_path, *wrapper, PYTHON, "app.py", "--token=hunter2", "hunter2")
    assert "hunter2" not in (tmp_path / SAVED).read_text() + done.stderr
    labels = [run["label"] for run in saved_runs(tmp_path) if "forked" not in run["label"]]
    assert {label.split(" ", 1)[1] for label in labels} == {"app.py", "-c", "-m this"}


def test_arguments_are_kept_on_request(tmp_path):
    record(tmp_path, PYTHON, "-c", "pass", "--mode=fast", options=["--keep-arguments"])
    assert saved_runs(tmp_path)[0]["label"] == f"{PYTHON} -c pass --mode=fast"


@pytest.mark.parametrize("command, label", [
    ("'./a' '--token=hunter2' +RTS '-A1m' '-tout' ", "./a +RTS -A1m"),
    ("$ KEY='a hunter2' ./a +RTS -t -N2 -RTS hunter2 +RTS -A1m", "./a +RTS -N2 -A1m"),
    ("$ env KEY=\"x hunter2\" ./a hunter2 +RTS -t", "./a")])
def test_a_command_line_in_an_input(command, label):
    assert only_run(stdin=f"{command}\n{SUMMARY}")["label"] == label


@pytest.mark.parametrize("name", ["", "my test: "])
@pytest.mark.parametrize("command, label", [
    ("python3 -W error app.py hunter2", "python3 app.py"),
    ("python3 -c import x; x.login('hunter2') (forked)", "python3 -c (forked)"),
    ("env KEY=hunter2 python3 -m http.server hunter2", "python3 -m http.server"),
    ("julia -t 4 --heap-size-hint 2G --project main.jl hunter2",
     "julia --heap-size-hint=2G main.jl"),
    ("julia --gcthreads=2 -e f(1) hunter2", "julia --gcthreads=2 -e"),
    ("julia --startup-file no -m Tool hunter2", "julia -m Tool"),
    ("/opt/a hunter2 +RTS -A64m -s", "/opt/a +RTS -A64m")])
def test_labels_in_a_recording_of_the_first_release(name, command, label):
    text = ("#gcplot-csv,version=1\nrun,generation,pause\n"
            "#execution,execution=0,command=pytest -k hunter2\n"
            f"#run,run=0,runtime=cpython,label={name[:-2] or 'pytest -k hunter2'}\n0,gen0,1\n"
            f"#run,run=1,runtime=cpython,label={name}{command}\n1,gen0,1\n")
    assert only_run("--run", 1, stdin=text)["label"] == (name[:-2] or "pytest")
    assert only_run("--run", 2, stdin=text)["label"] == name + label
    assert "hunter2" in gcplot("--keep-arguments", "--format", "csv", "-", stdin=text).stdout

"""gcplot record with the real Julia on PATH."""
import json

import pytest

from harness import ROOT, gcplot
from recording import record, saved_rows, saved_runs

pytestmark = pytest.mark.slow


def test_collections_are_timed_and_the_program_keeps_its_output(tmp_path):
    script = tmp_path / "main.jl"
    script.write_text("""#!/usr/bin/env julia
print(stderr, "one "); GC.gc(); println(stderr, "line")
sleep(1); GC.gc(false)
println(ARGS, getpid()); exit(3)
""")
    script.chmod(0o755)
    done = record(tmp_path, "./main.jl", "-p", status=3)
    (run,) = saved_runs(tmp_path)
    assert (done.stdout, done.own_stderr) == (f'["-p"]{run["pid"]}\n', "one line\n")
    starts = [float(row["elapsed"]) for row in saved_rows(tmp_path)]
    assert starts[-1] - starts[0] >= 0.9 and starts[-1] < run["metrics"]["wall"]
    assert (run["runtime"], run["partial"]) == ("julia", ["heap.max"])
    assert run["metrics"]["gc_share"] > 0


def test_workers_are_further_runs(tmp_path):
    (tmp_path / "main.jl").write_text('@everywhere GC.gc(); println(PROGRAM_FILE, ARGS, nprocs())')
    done = record(tmp_path, "julia", "-p", 1, "main.jl", "x")
    assert (done.stdout, done.own_stderr) == ('main.jl["x"]2\n', "")
    main, worker = saved_runs(tmp_path)
    assert worker["label"] == "worker 2" and worker["metrics"]["collections"] > 0
    assert worker["metrics"]["wall"] < main["metrics"]["wall"] + 2


def test_a_log_that_was_redirected_makes_a_sample(tmp_path):
    record(tmp_path, "julia", "-e",
           "GC.gc(false); redirect_stderr(() -> foreach(_ -> GC.gc(false), 1:5), devnull)")
    (run,) = saved_runs(tmp_path)
    assert run["metrics"]["collections"] >= 6 and "pause.max" in run["partial"]


def test_a_peak_between_collections_is_seen_and_another_julia_is_a_loss(tmp_path):
    record(tmp_path, "julia", "-e",
           "ones(UInt8, 900 << 20); GC.gc(); run(`$(Base.julia_cmd()) -e 'sleep(0.3)'`)")
    main, other = saved_runs(tmp_path)
    assert main["metrics"]["rss.max"] > 900 << 20 and main["metrics"]["cpu"] > 0
    assert main["label"] == "julia -e" and other["has_loss"]


def test_a_setting_reaches_julia_also_through_the_shell(tmp_path):
    code = "print(Base.JLOptions().heap_size_hint)"
    done = record(tmp_path, "julia", "-e", code, options=["--with", "--heap-size-hint=700M"])
    assert done.stdout == str(700 << 20)
    line = f"julia -e '{code}; GC.gc()' >out"
    gcplot("diff", "--commands", line, line, "--repeat", 1, cwd=tmp_path)
    assert (tmp_path / "out").read_text() == "0"


def test_tune_tries_hints_to_lower_memory(tmp_path):
    done = gcplot("tune", "--goal", "rss.max", "--time", "20s", "--format", "json", "--", "julia",
                  ROOT / "tests/bench/programs/buffers.jl", 6000)
    _, *tried = json.loads(done.stdout)["tuning"]["candidates"]
    assert tried and all(each["setting"].startswith("--heap-size-hint=") for each in tried)

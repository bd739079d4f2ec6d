"""Every process of a recorded command is accounted for: its memory, its time, or its absence."""
import json

import pytest

from harness import gcplot, only_run
from recording import CYCLES, PYTHON, SAVED, python, record, saved_runs

MIB = 2**20
SPIKE = "kept = [[] for _ in range(5000)]; spike = b'x' * (200 << 20); del spike"
BURN = "while time.process_time() < 0.5: pass"


def gate(folder, rule, *options, status):
    return gcplot(SAVED, "--fail-if", rule, *options, cwd=folder, status=status)


def spawn(code, *switches, env="None"):
    return (f"import subprocess; subprocess.run([sys.executable, *{switches!r}, '-c', "
            f"{CYCLES + code!r}], env={env}, check=True)")


@pytest.mark.parametrize("ending, status", [
    ("", 0), ("os._exit(0)", 0), ("os.kill(os.getpid(), 9)", 137)])
def test_a_peak_between_collections_is_seen(tmp_path, ending, status):
    record(tmp_path, *python(f"{SPIKE}; {ending}"), status=status)
    (run,) = saved_runs(tmp_path)
    for name in ("heap.max", "rss.max"):
        assert 200 * MIB < run["metrics"][name] < 250 * MIB and name not in run["partial"]
        gate(tmp_path, f"{name} > 100MiB", status=1)


def test_cpu_time_is_the_kernels(tmp_path):
    done = record(tmp_path, *python(f"time.sleep(0.5)\n{BURN}\nprint(time.process_time())"))
    assert 0 <= saved_runs(tmp_path)[0]["metrics"]["cpu"] - float(done.stdout) < 0.2


def test_a_child_that_is_no_run_counts_towards_its_command(tmp_path):
    record(tmp_path, *python("""
import subprocess
subprocess.run(["dd", "if=/dev/zero", "of=/dev/null", "bs=150M", "count=20", "status=none"])
print(sum(os.times()[:4]))
"""))
    found = saved_runs(tmp_path)[0]["metrics"]
    assert found["rss.max"] > 150 * MIB > 4 * found["heap.max"]


@pytest.mark.parametrize("ending", ["", "os._exit(0)"])
def test_each_python_has_its_own_figures_and_they_add_up(tmp_path, ending):
    child = f"{BURN}\n{ending}"
    done = record(tmp_path, *python(f"{SPIKE}; held = b'x' * (100 << 20); {spawn(child)}\n"
                                    "print(sum(os.times()[:4]))"))
    parent, child = saved_runs(tmp_path)
    assert parent["metrics"]["rss.max"] > 200 * MIB > 5 * child["metrics"]["rss.max"]
    assert 0.5 <= child["metrics"]["cpu"] < 0.7 and not {"cpu", "rss.max"} & set(child["partial"])
    pool = only_run(tmp_path / SAVED, "--merge")["metrics"]
    assert pool["cpu"] == pytest.approx(parent["metrics"]["cpu"] + child["metrics"]["cpu"])
    assert pool["cpu"] == pytest.approx(float(done.stdout), abs=0.2)


def test_a_worker_that_is_killed_does_not_spoil_a_memory_budget(tmp_path):
    record(tmp_path, *python("""
child = os.fork()
cycles(5000)
time.sleep(0.3 if child else 60)
os.kill(child, 9)
os.wait()
"""))
    assert "rss.max" in saved_runs(tmp_path)[1]["partial"]
    gate(tmp_path, "rss.max > 1GiB", status=0)
    gate(tmp_path, "rss.max > 1MiB", status=1)


def test_diff_shows_the_true_price_of_a_higher_threshold(tmp_path):
    program = python("held = b'x' * (100 << 20); cycles(20000); del held")
    record(tmp_path, *program, options=["--save", "base"])
    record(tmp_path, *program, options=["--gc-threshold", 1000000])
    found = json.loads(gcplot("diff", "--format", "json", "base", SAVED, cwd=tmp_path).stdout)
    assert found["comparisons"][0]["metrics"]["heap.max"]["change"] == pytest.approx(0, abs=0.05)
    headline = " ".join(gcplot("diff", "base", SAVED, cwd=tmp_path).stdout.split()[:40])
    assert "peak memory" in headline and "CPU time" in headline


WORK = "cycles(100000); time.sleep(0.3)"


@pytest.mark.parametrize("start, why", [
    (spawn(WORK, env="{**os.environ, 'PYTHONPATH': '.'}"), "PYTHONPATH"),
    (spawn(WORK, env="{}"), "PYTHONPATH"),
    (spawn(WORK, "-I"), "-I"), (spawn(WORK, "-E"), "-E"), (spawn(WORK, "-uS"), "-S"),
    (f"os.system({PYTHON!r} + ' -I -c \"import time; time.sleep(0.3)\"; true')", "-I"),
    (f"time.sleep(0.3); os.execv(sys.executable, [sys.executable, '-I', '-c', {CYCLES + WORK!r}])",
     "-I")], ids=["path", "empty", "I", "E", "S", "shell", "exec"])
def test_a_child_that_cannot_be_recorded_is_named_and_is_a_loss(tmp_path, start, why):
    done = record(tmp_path, *python(f"cycles(50000); time.sleep(0.1); {start}"))
    assert "was not recorded" in done.stderr and why in done.stderr
    parent, child = saved_runs(tmp_path)
    assert parent["lacks_sibling"] and child["has_loss"]
    assert "collections" not in parent["partial"]
    assert "pause.total" in only_run(tmp_path / SAVED, "--merge")["partial"]
    assert "Nothing stands out" not in gate(tmp_path, "pause.total > 1h", status=2).stdout
    gate(tmp_path, "pause.total > 1ns", status=1)
    gate(tmp_path, "pause.total > 1h", "--run", 1, status=0)
    gcplot("report.json", "--fail-if", "pause.total > 1h", cwd=tmp_path, status=2)


def test_children_that_run_no_python_code_are_no_loss(tmp_path):
    record(tmp_path, *python("""
import subprocess
for _ in range(40):
    subprocess.run([sys.executable, "-I", "--version"], stdout=subprocess.DEVNULL)
    subprocess.run(["true"], env={})
    subprocess.Popen([sys.executable, "-c", "pass"]).kill()
"""))
    assert [run["warnings"] for run in saved_runs(tmp_path) if run["has_loss"]] == []

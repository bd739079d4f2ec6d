"""gcplot record --with, and commands that are refused before they run."""
import pytest
from harness import GCPLOT, gcplot, runs
from recording import VERSION, python, record, saved_runs

can_freeze = pytest.mark.skipif(VERSION < [3, 7], reason="gc.freeze came with 3.7")


def test_python_gets_its_thresholds_and_the_run_knows_them(tmp_path):
    done = record(tmp_path, *python("print(gc.get_threshold()[0])"),
                  options=["--with", "threshold=12345"])
    assert done.stdout == "12345\n"
    assert saved_runs(tmp_path)[0]["setting"] == "threshold=12345"
    assert runs(tmp_path / "report.json")[0]["setting"] == "threshold=12345"


@can_freeze
@pytest.mark.parametrize("setting", ["freeze", "threshold=300000 freeze"])
def test_freezing_comes_after_the_imports_and_only_once(tmp_path, setting):
    (tmp_path / "table.py").write_text("rows = [[] for _ in range(50000)]")
    code = """
sys.path.insert(0, ".")
before = gc.get_freeze_count()
import table
work = [[] for _ in range(400000)]
print(before < 50000, 50000 < gc.get_freeze_count() < 200000, gc.get_threshold()[0] == 300000)"""
    done = record(tmp_path, *python(code), options=["--with", setting])
    assert done.stdout == f"True True {'threshold' in setting}\n"
    assert "no effect" not in done.stderr and "replaced" not in done.stderr


@can_freeze
def test_a_forked_child_starts_frozen(tmp_path):
    code = """
gc.disable()
rows = [[] for _ in range(50000)]
if os.fork() == 0:
    print(gc.get_freeze_count() > 50000)
else:
    os.wait()"""
    assert record(tmp_path, *python(code), options=["--with", "freeze"]).stdout == "True\n"


@pytest.mark.parametrize("setting, code, cause", [
    ("freeze", "pass", "nothing was frozen"),
    ("threshold=9000", "gc.set_threshold(77); cycles(999)", "gc.set_threshold(77,"),
    ("threshold=9000", "old = gc.get_threshold(); gc.set_threshold(77); cycles(999); "
                       "gc.set_threshold(*old)", "gc.set_threshold(77,"),
    ("threshold=90000", "gc.disable()", "gc.disable()"),
])
def test_a_setting_without_effect_is_pointed_out(tmp_path, setting, code, cause):
    errors = record(tmp_path, *python(code), options=["--with", setting]).stderr
    assert "the setting had no effect" in errors and cause in errors


def test_ghc_gets_its_flags(tmp_path, build):
    record(tmp_path, build("-rtsopts"), 5, 0, options=["--with", "-A8m"])
    (run,) = saved_runs(tmp_path)
    assert run["metrics"]["collections"] <= run["metrics"]["allocated.total"] / (8 * 2**20) + 2


def test_ghc_without_rtsopts_is_told_what_to_change(tmp_path, build):
    errors = record(tmp_path, build(), 1, 0, options=["--with", "-A8m"], status=1).stderr
    assert "link it with ghc -rtsopts" in errors


def test_a_flag_that_would_override_the_setting_is_found_before_anything_runs(tmp_path, build):
    done = record(tmp_path, build("-rtsopts"), 1, 0, "+RTS", "-A2m", options=["--with", "-A8m"],
                  status=2)
    assert done.stdout == "" and "own +RTS -A would override" in done.stderr


def test_gcplot_is_not_taken_for_a_haskell_program(tmp_path):
    assert "no CPython" in record(tmp_path, GCPLOT, "--version", status=2).stderr


def test_a_runtime_that_cannot_be_recorded_says_what_to_do(tmp_path):
    errors = gcplot("record", "--runtime", "art", "--", "true", cwd=tmp_path, status=2).stderr
    assert "adb logcat" in errors and not list(tmp_path.iterdir())

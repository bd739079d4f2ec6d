"""A remedy fits the run that it is given for: its version, its threads and what was measured."""
import json
import re

import pytest

from harness import SAMPLES, gcplot, only_run
from made_up import EPOCH, recording, stats_csv, write


def remedies(*args, stdin=b""):
    return {each["id"]: each["remedy"] for each in only_run(*args, stdin=stdin)["findings"]}


def prose(*args, stdin=b""):
    return " ".join(gcplot(*args, stdin=stdin).stdout.split())


def test_julia_over_its_hint_thrashes_and_is_given_a_larger_one():
    path = SAMPLES / "gcplot/julia-tight-hint.stats"
    hint_mib = int(re.search(r"--heap-size-hint=(\d+)M", remedies(path)["thrashing"])[1])
    assert 1.5 < (hint_mib - 250) * 2**20 / only_run(path)["metrics"]["heap.max"] < 3


def ghc_summary(threads, balance, nursery_mib):
    return f"""
  {700 * threads * nursery_mib << 20:,} bytes allocated in the heap
     1,880,416 bytes maximum residency (2 sample(s))
  Gen  0       698 colls,   698 par   {3 * threads}.000s   3.000s     0.0043s    0.0212s
  Gen  1         2 colls,     1 par    0.010s   0.010s     0.0050s    0.0060s
  Parallel GC work balance: {balance}% (serial 0%, perfect 100%)
  TASKS: 50 (1 bound, 49 peak workers (49 total), using -N{threads})
  GC      time   {3 * threads}.010s  (  3.010s elapsed)
  Total   time  {4 * threads}.000s  (  7.000s elapsed)
"""


@pytest.mark.parametrize("threads, balance, nursery_mib, words", [
    (8, 80.5, 4, "-A32m"), (8, 80.5, 64, "large already"), (24, 0.71, 4, "-qg")])
def test_ghc_is_judged_by_each_capability(threads, balance, nursery_mib, words):
    assert words in remedies(stdin=ghc_summary(threads, balance, nursery_mib))["gc-heavy"]


def python_run(flags, generation):
    rows = "".join(f"0,gen{generation},{n},0.3,2000000,1000\n" for n in range(10))
    return ("#gcplot-csv,version=1\nrun,generation,elapsed,pause,examined,collected\n"
            f"#run,run=0,runtime=cpython,flags=without_exit {flags}\n0,gen2,0,0.001,9000,0\n"
            f"{rows}#end,run=0,elapsed=11\n")


@pytest.mark.parametrize("flags, generation, words", [
    ("whole_heap", 0, "free-threaded"), ("incremental", 1, "3.14.4")])
def test_python_is_not_told_of_thresholds_that_its_build_ignores(flags, generation, words):
    found = remedies(stdin=python_run(flags, generation))
    assert set(found) == {"gc-heavy", "long-pauses"}
    assert all(words in remedy and "set_threshold" not in remedy for remedy in found.values())


@pytest.mark.parametrize("sample", ["black-stdlib", "leak", "steady", "threshold-before"])
def test_the_remedy_does_not_depend_on_object_counts(sample):
    text = (SAMPLES / f"cpython/{sample}.csv").read_text()
    assert remedies(stdin=text.replace("total_objects", "unknown")).get("gc-heavy") == remedies(
        stdin=text).get("gc-heavy")


@pytest.mark.parametrize("text", [
    "GC: pause 2.00ms. collected 1.000000MB. incr\n" * 7,
    stats_csv([(0, 0.0001, EPOCH + n / 100) for n in range(60)], "timestamp"),
    stats_csv([(0, 0.0001, EPOCH + n) for n in range(12)], "timestamp")],
    ids=["few", "brief", "few and far apart"])
def test_a_short_excerpt_is_too_little_data(text):
    report = prose("-", stdin=text)
    assert "Too little data" in report and "Nothing stands out" not in report


def test_a_rising_heap_is_told_beside_another_finding():
    rows = [(0, 0.05, EPOCH + n / 10, (50 + n) << 20) for n in range(200)]
    text = stats_csv(rows, "timestamp", "rss_bytes")
    stored = gcplot("--format", "json", "-", stdin=text).stdout
    for report in (prose("-", stdin=text), prose("-", stdin=stored)):
        assert "Collecting takes" in report and "The heap keeps growing" in report


@pytest.mark.parametrize("starts, factor, verdict", [
    (lambda n: 600 + n, 1.2, "inconclusive"), (lambda n: 600 + n, 2, "higher"),
    (lambda n: 2 * n + 1, 1.2, "higher")], ids=["drift", "beyond drift", "in turns"])
def test_times_of_sides_that_were_not_run_in_turns(tmp_path, starts, factor, verdict):
    base = recording(*({"pauses": [0.01 + n / 1e5] * 20, "start": 2 * n} for n in range(5)))
    new = recording(*({"pauses": [0.01 * factor + n / 1e5] * 22, "start": starts(n)}
                      for n in range(5)))
    paths = write(tmp_path, base=gcplot("--format", "json", "-", stdin=base).stdout, new=new)
    (found,) = json.loads(gcplot("diff", "--format", "json", *paths).stdout)["comparisons"]
    assert found["metrics"]["pause.mean"]["verdict"] == verdict
    assert found["metrics"]["collections"]["verdict"] == "higher"
    assert found["in_turns"] == (starts(0) == 1) == ("diff --commands" not in prose("diff", *paths))


def server(start_up_objects, growth):
    """A minute in which a gen2 pause of 150 ms comes every five seconds."""
    rows = [f"2,0.15,{start_up_objects + growth * turn},10,{1_700_000_000 + 5 * turn}\n"
            for turn in range(13)]
    return "generation_number,collection_time,total_objects,collected_cycles,timestamp\n" + "".join(
        rows[turn // 12] if turn % 12 == 0 else
        f"1,0.001,700,690,{1_700_000_000 + 5 * turn / 12}\n" for turn in range(156))


@pytest.mark.parametrize("start_up_objects, growth, is_offered", [
    (2_000_000, 1000, True), (20_000, 300_000, False)])
def test_freezing_is_offered_for_what_has_been_there_since_start_up(start_up_objects, growth,
                                                                    is_offered):
    remedy = remedies(stdin=server(start_up_objects, growth))["long-pauses"]
    assert ("gc.freeze()" in remedy and "gcplot tune" in remedy) == is_offered

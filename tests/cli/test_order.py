"""What continues is joined, by the clock, whatever the order of the lines and the files."""
import gzip
import itertools
import json
import signal
import subprocess
import time
from pathlib import Path

import pytest

from harness import GCPLOT, SAMPLES, environment, gcplot, metrics, only_run, runs
from made_up import EPOCH, stats_csv, write
from recording import wait_until


def stamp(second):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(EPOCH + second))


def samples(*counts, first=0, timed=True):
    """gc.get_stats() once a minute."""
    rest = ", {'collections': 0, 'collected': 0}" * 2
    return "".join(f"{stamp(60 * (first + n)) if timed else ''} "
                   f"[{{'collections': {count}, 'collected': {count}}}{rest}]\n"
                   for n, count in enumerate(counts))


def leak(numbers):
    """A Julia log whose heap grows, with one collection every two seconds."""
    return "".join(f"{stamp(2 * n)} GC: pause {n + 1}.00ms. collected 1.000000MB. full\n"
                   f"{stamp(2 * n)} heap_size {50 + 5 * n}.00 MB, heap_target 99000.00 MB\n"
                   for n in numbers)


def reverse(text):
    return "".join(reversed(text.splitlines(keepends=True)))


def same_but_for_source(run):
    return {key: value for key, value in run.items() if key not in ("source", "execution")}


@pytest.mark.parametrize("text", [
    samples(100, 200, 300, 400, 500), samples(100, 200), leak(range(40)), leak(range(3000)),
    "".join(f"{stamp(n)} {line}\n" for n, line in enumerate(
        (SAMPLES / "cpython/debug-3.14.8.log").read_text().splitlines()))],
    ids=["counters", "two lines", "leak", "long", "blocks"])
def test_newest_first_reads_as_oldest_first(text):
    assert only_run(stdin=reverse(text)) == only_run(stdin=text)
    assert only_run(stdin=gzip.compress(reverse(text).encode())) == only_run(stdin=text)


def test_a_leak_read_newest_first_is_a_leak():
    assert only_run(stdin=reverse(leak(range(40))))["findings"][0]["id"] == "live-growth"


def test_damage_in_a_reversed_log_is_placed_by_the_files_own_lines():
    lines = reverse(leak(range(10))).splitlines(keepends=True)
    lines[3] = lines[3].replace("ms. collected", "served")
    assert "stdin:4:" in gcplot("-", stdin="".join(lines)).stderr


def test_rows_sorted_newest_first():
    rows = [(0, 0.01, EPOCH + n / 10) for n in range(50)]
    assert metrics(stdin=stats_csv(rows[::-1], "timestamp")) == metrics(
        stdin=stats_csv(rows, "timestamp"))


@pytest.mark.parametrize("order", itertools.permutations(range(3)))
def test_rotated_counters_are_one_process(tmp_path, order):
    paths = write(tmp_path, a=samples(100, 200, 300), b=samples(400, 500, 600, first=3),
                  c=samples(700, first=6))
    ordered = [paths[index] for index in order]
    assert metrics(*ordered)["collections"] == metrics("--merge", *ordered)["collections"] == 700
    assert metrics(stdin="".join(path.read_text() for path in ordered))["collections"] == 700


def test_counters_that_overlap_are_counted_once(tmp_path):
    paths = write(tmp_path, a=samples(100, 200, 300), b=samples(200, 300, 400, first=1))
    assert metrics("--merge", *paths)["collections"] == 400


def test_counters_without_a_clock_are_joined_by_the_names_of_rotation(tmp_path):
    texts = samples(100, 200, 300, timed=False), samples(400, 500, 600, timed=False)
    assert metrics(*write(tmp_path, **{"app.log": texts[1], "app.log.1": texts[0]}))[
        "collections"] == 600
    assert len(runs(*write(tmp_path, **{"run.1": texts[0], "run.2": texts[1]}))) == 2


@pytest.mark.parametrize("second", [
    samples(100, 200, 300, first=3), samples(400, 800, 1200, first=3), samples(150, 250, 350)],
    ids=["a repeat", "a busier repeat", "a process beside it"])
def test_other_processes_are_not_joined(tmp_path, second):
    assert len(runs(*write(tmp_path, a=samples(100, 200, 300), b=second))) == 2


def test_repeats_of_one_sample_each_are_not_joined(tmp_path):
    assert len(runs(*write(tmp_path, a=samples(100), b=samples(105, first=1)))) == 2


@pytest.mark.parametrize("older, newer, start", [
    ("app.log.1", "app.log", 20), ("app.log-20231113", "app.log-20231114", 20),
    ("monday", "tuesday", 12), ("part", "whole", 0)])
def test_rotated_or_overlapping_rows_are_the_log_that_they_were(tmp_path, older, newer, start):
    paths = write(tmp_path, **{newer: leak(range(start, 40)), older: leak(range(20))})
    whole = same_but_for_source(only_run(stdin=leak(range(40))))
    assert same_but_for_source(only_run(*paths)) == whole
    if start:
        assert same_but_for_source(only_run(stdin="".join(p.read_text() for p in paths))) == whole


def test_repeats_one_after_another_stay_repeats(tmp_path):
    assert len(runs(*write(tmp_path, **{"run.1": leak(range(20)),
                                        "run.2": leak(range(20, 40))}))) == 2


def test_a_rotated_ghc_trace_is_not_added_to_its_own_summary(tmp_path):
    lines = (SAMPLES / "ghc/trace-leak.txt").read_text().splitlines(keepends=True)
    paths = write(tmp_path, **{"gc.log": "".join(lines[200:]), "gc.log.1": "".join(lines[:200])})
    joined, whole = only_run(*paths), only_run(SAMPLES / "ghc/trace-leak.txt")
    assert same_but_for_source(joined) == same_but_for_source(whole)


def test_diff_takes_a_rotated_set_for_one_repeat(tmp_path):
    paths = write(tmp_path, a=samples(100, 200, 300), b=samples(400, 500, 600, first=3))
    done = gcplot("diff", "--format", "json", *paths, "--vs", paths[0])
    (found,) = json.loads(done.stdout)["comparisons"]
    assert (found["base_runs"], found["metrics"]["collections"]["change"]) == (1, -0.5)


@pytest.mark.parametrize("count", [3, 5])
def test_following_sees_a_file_that_is_rewritten_as_long_or_longer(tmp_path, count):
    line = "GC: pause {}.00ms. collected 1.000000MB. incr\n"
    (path,) = write(tmp_path, log=line.format(1) * 3)
    process = subprocess.Popen([GCPLOT, "-f", path, "--format", "json"], stdout=subprocess.PIPE,
                               env=environment())

    def bytes_read():
        for name in (pid_folder / "fd").iterdir():
            if name.resolve() == path:
                return int((pid_folder / "fdinfo" / name.name).read_text().split()[1])

    pid_folder = Path(f"/proc/{process.pid}")
    wait_until(lambda: bytes_read() == path.stat().st_size)
    with path.open("r+") as file:
        file.write(line.format(2) * count)
    time.sleep(2)
    process.send_signal(signal.SIGINT)
    found = [run["metrics"] for run in json.loads(process.communicate()[0])["runs"]]
    assert [(each["collections"], each["pause.mean"]) for each in found] == [
        (3, 0.001), (count, 0.002)]

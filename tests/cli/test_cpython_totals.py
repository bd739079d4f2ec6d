"""CPython's totals: pystats dumps, and printed gc.get_stats()."""
import ast
import json
import pprint

import pytest
from harness import SAMPLES, gcplot, metrics, only_run, runs
from pytest import approx

PYSTATS = (SAMPLES / "cpython/pystats-3.13.txt").read_text()


def test_pystats():
    found = metrics(stdin="opcode[LOAD_FAST].execution_count : 5\n" * 5000 + PYSTATS)
    assert [found[f"gen{n}.collections"] for n in range(3)] == [179, 16, 4]
    assert found["collected.total"] == 214640 + 53418 + 128432
    assert not {"examined.total", "pause.total"} & set(found)


def test_each_pystats_dump_is_a_run():
    assert [run["metrics"]["collections"] for run in runs(stdin=PYSTATS * 2)] == [199, 199]


def test_pystats_cut_off_gives_no_overall_total():
    run = only_run(stdin=PYSTATS[:PYSTATS.index("GC[2]")])
    assert run["cut_off"] and "collections" not in run["metrics"]


def test_pystats_cut_inside_a_count_does_not_take_its_first_digits():
    run = only_run(stdin=PYSTATS[:PYSTATS.index("128432") + 3])
    assert run["cut_off"] and "gen2.collected.total" not in run["metrics"]


def test_pystats_count_out_of_range():
    run = only_run(stdin=PYSTATS.replace("53418", str(2**64 - 1)))
    assert "collected.total" not in run["metrics"] and run["warnings"]


def stats(scale=1):
    return [{"collections": count * scale, "collected": 100 * count * scale, "uncollectable": 1,
             "candidates": 900 * scale, "duration": 3.5e-05 * scale} for count in (66, 5, 2)]


LAYOUTS = {
    "print": repr,
    "pprint": lambda sample: pprint.pformat(sample, width=30),
    "compact JSON": lambda sample: json.dumps(sample, separators=(",", ":")),
    "indented JSON": lambda sample: json.dumps(sample, indent=2, sort_keys=True),
    "inside an object": lambda sample: json.dumps({"duration": 9, "gc": sample, "rss": [1]}),
    "inside a message": lambda sample: json.dumps({"msg": json.dumps(sample, indent=1)}),
    "logged": lambda sample: f"2026-03-01 11:31:31,142 INFO shop: (412, 3, 1) {sample} ok",
    "logged line by line": lambda sample: "\n".join(
        f"[{n:03}] INFO shop: {line}" for n, line in enumerate(pprint.pformat(sample).split("\n"))),
    "interrupted": lambda sample: repr(sample).replace("}, ", "},\nGET / 200\n "),
    "trailing commas": lambda sample: repr(sample).replace("}", ",\n}").replace("]", ",\n]"),
    "new key": lambda sample: repr([{**each, "kind": None} for each in sample]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_totals_are_the_last_sample(layout):
    run = only_run(stdin="".join(LAYOUTS[layout](stats(scale)) + "\n" for scale in (1, 2)))
    found = run["metrics"]
    assert [found[f"gen{n}.collections"] for n in range(3)] == [132, 10, 4]
    assert (found["collected.total"], found["uncollectable.total"]) == (14600, 3)
    assert (found["examined.total"], found["gen2.pause.mean"]) == (5400, approx(7e-05 / 4))
    assert not {"pause.max", "pause.p50"} & set(found) and not run["warnings"]


@pytest.mark.parametrize("name", ["stats-3.13.json", "stats-3.15-pprint.txt"])
def test_sample(name):
    printed = ast.literal_eval((SAMPLES / "cpython" / name).read_text())
    found = metrics(SAMPLES / "cpython" / name)
    assert found["collections"] == sum(each["collections"] for each in printed)
    assert ("pause.total" in found) == ("duration" in printed[0])


def test_a_fall_is_a_restart():
    found = runs(stdin="".join(f"{stats(scale)}\n" for scale in (1, 3, 3, 2)))
    assert [(run["execution"], run["metrics"]["gen1.collections"]) for run in found] == [
        (0, 15), (1, 10)]


@pytest.mark.parametrize("bad", [
    stats(9)[:2], stats(9) + stats(9)[:1], stats(-1), stats(2**64), stats(1.5),
    repr(stats(9)).replace("594", "nan"), repr(stats(9))[:-30]], ids=range(7))
def test_damaged_sample_is_skipped(bad):
    run = only_run(stdin=f"{stats(1)}\n{bad}\n{stats(2)}\n")
    assert run["metrics"]["gen0.collections"] == 132 and run["warnings"]


def test_cut_off_sample():
    run = only_run(stdin=f"{stats(1)}\n{stats(2)}"[:-40])
    assert run["metrics"]["gen0.collections"] == 66 and run["cut_off"]


@pytest.mark.parametrize("text, message", [
    ("".join(f"{each}\n" for each in stats()), "print the whole list"),
    (json.dumps({"gen": 0, "ts_start": 5, **stats()[0]}) + "\n", "gcmon"),
    (json.dumps([{"collections": 3, "documents": 7}] * 3), "no GC data")],
    ids=["dicts", "events", "other"])
def test_look_alikes_make_no_run(text, message):
    assert message in gcplot("report", "-", stdin=text, status=2).stderr


@pytest.mark.parametrize("layout", ['{{"ppid": 1, "pid": {pid}, "gc": {gc}}}', "{gc} pid={pid}"])
def test_pid_on_the_line_tells_workers_apart(layout):
    found = runs(stdin="".join(layout.format(pid=pid, gc=json.dumps(stats(scale))) + "\n"
                               for pid, scale in [(7, 5), (8, 1), (7, 6), (8, 2)]))
    assert [(run["pid"], run["metrics"]["gen1.collections"]) for run in found] == [(7, 30), (8, 10)]

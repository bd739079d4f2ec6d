"""Collection lines of ART and Dalvik, in every layout of logcat."""
import json
import re

import pytest
from pytest import approx

from harness import SAMPLES, gcplot, metrics, only_run, runs

KB, MB = 1024, 1024 ** 2
GC = ("Background young concurrent copying GC freed 172970(11MB) AllocSpace objects, "
      "2(40KB) LOS objects, 54% free, 9836KB/21MB, paused 1.2ms,30us total 105.113ms")
DALVIK = "GC_CONCURRENT freed 1185K, 12% free 12674K/14384K, paused 4ms+7ms, total 62ms"
TAG, PACKAGE = "m.example.notes", "com.example.notes"


def logged(message=GC, time="03-14 09:26:55.455", pid=4312, tag=TAG):
    return f"{time} {pid:5} {pid + 9:5} I {tag:8}: {message}\n"


def test_a_collection_line_gives_every_field_as_a_sample():
    run = only_run(stdin=logged())
    expected = {"young.collections": 1, "full.collections": 0, "pause.total": 0.00123,
                "duration.total": 0.105113, "freed.total": 11 * MB + 40 * KB,
                "freed_large.total": 40 * KB, "collected.total": 172972, "live.max": 9836 * KB,
                "heap.max": 21 * MB}
    assert {name: run["metrics"][name] for name in expected} == approx(expected)
    assert set(run["partial"]) == set(run["metrics"])
    assert "wall" not in run["metrics"]


# {s} is the second of the minute and {m} the message; then the pid, label and wall expected.
LAYOUTS = [
    ("03-14 09:26:{s}.455  4312  4321 I m.example.notes: {m}", 4312, TAG, 10),
    ("03-14 09:26:{s}.455 10112  4312  4321 I m.example.notes: {m}", 4312, TAG, 10),
    ("03-14 09:26:{s}.455 radio  4312  4321 I hbox:interact: {m}", 4312, "hbox:interact", 10),
    ("2025-03-14 09:26:{s}.455043 +0100  4312  4321 I art     : {m}", 4312, None, 10),
    ("         17419444{s}.455  4312  4321 I zygote64: {m}", 4312, None, 10),
    ("  42{s}.455000  4312  4321 I m.example.notes: {m}", 4312, TAG, 10),
    ("\x1b[32m03-14 09:26:{s}.455  4312  4321 I m.example.notes: {m}\x1b[0m", 4312, TAG, 10),
    ("03-14 09:26:{s}.455 I/m.example.notes( 4312): {m}", 4312, TAG, 10),
    ("03-14 09:26:{s}.455 I/m.example.notes(10112: 4312): {m}", 4312, TAG, 10),
    ("03-14 09:26:{s}.455: I/m.example.notes(4312): {m}", 4312, TAG, 10),
    ("I/art     ( 4312): {m}", 4312, None, None),
    ("I/m.example.notes: {m}", None, TAG, None),
    ("I( 4312) {m}  (m.example.notes)", 4312, TAG, None),
    ("I(10112: 4312) {m}  (m.example.notes)", 4312, TAG, None),
    ("I( 4312: 4321) {m}", 4312, None, None),
    ("I(10112: 4312: 4321) {m}", 4312, None, None),
    ("[ 03-14 09:26:{s}.455  4312: 4321 I/m.example.notes ]\n{m}\n", 4312, TAG, 10),
    ("> [ 03-14 09:26:{s}.455 root: 4312: 4321 I/art      ]\n> {m}\n>", 4312, None, 10),
    ("03-14 09:26:{s}.455 4312-4321/com.example.notes I/art: {m}", 4312, PACKAGE, 10),
    ("03-14 09:26:{s}.455 4312-4321/? I/m.example.notes\ufe55 {m}", 4312, TAG, 10),
    ("2025-03-14 09:26:{s}.455  4312-4321  m.example.notes  com.example.notes  I  {m}",
     4312, PACKAGE, 10),
    ("2025-03-14 09:26:{s}.455 4312-4321 m.example.notes pid-4312 I {m}", 4312, TAG, 10),
    ("09:26:{s}.455 com.example.notes     I  {m}", None, PACKAGE, 10),
    ("m.example.notes    com.example.notes     I  {m}", None, PACKAGE, None),
    ("[ +264 ms] I/m.example.notes( 4312): {m}", 4312, TAG, None),
    ("[        ] I/m.example.notes( 4312): {m}", 4312, TAG, None),
    ("[m.example.notes] {m}", None, TAG, None),
    ("2026-01-01T00:00:00.1Z 03-14 09:26:{s}.455  4312  4321 I art: {m}", 4312, None, 10),
    ("2026-01-01T00:00:{s}.1Z I/art( 4312): {m}", 4312, None, 10),
    ("{m}", None, None, None),
    ("<<unknown 77 88>>{m}", None, None, None),
    # Other logs' prefixes keep their time, and their numbers are no pids.
    ("2026-01-01 09:26:{s},455 77 88 INFO app: {m}", None, None, 10),
    ("2026-01-01 09:26:{s}.455 77 I think {m}", None, None, 10),
    ("[09:26:{s}.45500] {m}", None, None, 10),
]


@pytest.mark.parametrize("layout, pid, label, wall", LAYOUTS)
def test_layout(layout, pid, label, wall):
    run = only_run(stdin="".join(layout.format(s=second, m=GC) + "\n" for second in (10, 20)))
    assert (run["pid"], run["label"], run["metrics"].get("wall")) == (pid, label, wall)
    assert run["metrics"]["young.collections"] == 2
    assert run["warnings"] == []


def test_the_bytes_form_has_no_object_count():
    found = metrics(stdin="NativeAlloc concurrent mark compact (sampled) GC freed 24MB AllocSpace "
                          "bytes, 166(3320KB) LOS objects, 138% free, 75MB/123MB, "
                          "paused 0,958ns,2.891ms total 1.195s and more\n")
    assert "collected.total" not in found
    assert found["full.freed.total"] == 24 * MB + 3320 * KB
    assert (found["pause.total"], found["duration.total"]) == approx((0.002891958, 1.195))


@pytest.mark.parametrize("collector, generation", [
    ("sticky concurrent mark sweep", "young"), ("partial concurrent mark sweep", "full"),
    ("marksweep + semispace", "full"), ("young concurrent mark compact", "young")])
def test_the_collector_tells_the_generation(collector, generation):
    line = GC.replace("young concurrent copying", collector)
    assert metrics(stdin=logged(line))[generation + ".collections"] == 1


@pytest.mark.parametrize("size", ["-12KB", "17179869183GB"])
def test_negative_bytes_freed_count_as_none(size):
    assert metrics(stdin=logged(GC.replace("11MB", size)))["freed.total"] == 40 * KB


@pytest.mark.parametrize("good, bad", [
    ("105.113ms", "105.113"), ("105.113ms", "99999999999999999999s"), ("1.2ms", "-1.2ms"),
    ("1.2ms", "1,2ms"), ("21MB", "17179869183GB"), ("11MB", "99999999999GB"),
    (" total 105.113ms", "")])
def test_a_damaged_line_costs_only_itself(good, bad):
    run = only_run(stdin=logged() + logged(GC.replace(good, bad)) + logged())
    assert run["metrics"]["collections"] == 2
    assert ":2: expected" in run["warnings"][0]


def test_a_file_that_ends_inside_the_last_duration():
    run = only_run(stdin=logged() + logged()[:-6])
    assert (run["metrics"]["collections"], run["cut_off"]) == (1, True)


@pytest.mark.parametrize("cut", range(GC.split().index("freed") + 1, len(GC.split())))
def test_a_wrapped_line_is_joined(cut):
    words = GC.split()
    text = f"[  +4 ms] I/art( 4312): {' '.join(words[:cut])}\n{' '.join(words[cut:])}\n"
    run = only_run(stdin=text)
    assert (run["pid"], run["metrics"]["duration.total"], run["warnings"]) == (4312, 0.105113, [])


def test_look_alikes_are_neither_runs_nor_damage():
    others = ["Using CollectorTypeCMC GC.", "GC_MINOR: (Nursery full) time 6.12ms",
              "cache GC freed 12 entries", "Waiting for a blocking GC Alloc",
              "WaitForGcToComplete blocked Alloc on HeapTrim for 8ms", "Cmd line: ls"]
    run = only_run(stdin="".join(logged(text, pid=7) for text in others) + logged())
    assert (run["pid"], run["warnings"]) == (4312, [])


def test_a_log_of_waits_alone_says_why_it_is_empty():
    wait = logged("WaitForGcToComplete blocked Alloc on HeapTrim for 8ms")
    assert "only slow and explicit" in gcplot("report", "-", stdin=wait, status=2).stderr


def test_waits_add_up_apart_from_pauses():
    found = metrics(stdin=logged("WaitForGcToComplete blocked Alloc on HeapTrim for 408.135ms")
                    + logged() + logged("Suspending all threads took: 78.800ms")
                    + logged("WaitForGcToComplete blocked for 92.383ms for cause Alloc"))
    assert (found["blocked.total"], found["pause.total"]) == approx((0.500518, 0.00123))


@pytest.mark.parametrize("message, limit", [
    ("Clamp target GC heap from 279MB to 256MB", 256 * MB),
    ("Clamp target GC heap from 65.512MB to 64.000MB", 64 * MB),
    ('Throwing OutOfMemoryError "Failed to allocate a 16 byte allocation with 8 free bytes and 8B '
     'until OOM, max allowed footprint 100, growth limit 201326592"', 192 * MB),
    ('Throwing OutOfMemoryError "pthread_create (1040KB stack) failed: Try again"', None)])
def test_the_heap_limit(message, limit):
    assert metrics(stdin=logged() + logged(message)).get("heap_limit") == limit


@pytest.mark.parametrize("times, wall", [
    (["12-31 23:59:59.000", "01-01 00:00:01.000"], 2),
    (["02-28 23:59:59.000", "02-29 00:00:01.000"], 2),
    (["23:59:59.000", "00:00:01.000"], 2),
    (["03-14 09:00:00.000", "03-14 08:00:00.000", "03-14 10:00:00.000"], None)])
def test_wall_runs_from_the_first_line_to_the_last(times, wall):
    assert metrics(stdin="".join(logged(time=time) for time in times)).get("wall") == wall


def test_processes_are_told_apart_by_pid_or_else_by_tag():
    by_pid = runs(stdin=logged(pid=9) + logged(pid=8) + logged(pid=9))
    assert [run["pid"] for run in by_pid] == [9, 8]
    assert [run["label"] for run in runs(stdin=f"I/a.b: {GC}\nI/c.d: {GC}\n")] == ["a.b", "c.d"]


@pytest.mark.parametrize("between", [
    "---- PROCESS ENDED (4312) for package com.example.notes ----\n",
    logged("Start proc 4312:com.example.notes/u0a112 for activity", pid=900)])
def test_a_pid_that_is_used_again_is_a_new_run(between):
    two = logged(time="03-14 09:00:00.000") + logged(time="03-14 09:00:05.000")
    first, second = runs(stdin=two + between + logged())
    assert (first["metrics"]["wall"], second["metrics"]["collections"]) == (5, 1)


@pytest.mark.parametrize("start", [
    "Start proc 4312:com.example.notes/u0a112 for activity {com.example.notes/.Main}",
    "Start proc com.example.notes for activity com.example.notes/.Main: pid=4312 uid=10112",
    "---- PROCESS STARTED (4312) for package com.example.notes ----"])
@pytest.mark.parametrize("tag", [TAG, "art"])
def test_the_fullest_name_is_the_label(start, tag):
    assert only_run(stdin=logged(start, pid=900) + logged(tag=tag))["label"] == PACKAGE


def test_the_samples_pauses_add_up_to_what_their_text_says():
    path = SAMPLES / "art" / "churn.log"
    pauses = ",".join(re.findall(r"paused (\S+) total", path.read_text()))
    total = sum(float(number) * {"us": 1e-6, "ms": 1e-3}[unit]
                for number, unit in re.findall(r"([\d.]+)(us|ms)", pauses))
    assert metrics(path)["pause.total"] == approx(total)


def test_dalvik_logs_every_collection():
    run = only_run(SAMPLES / "art" / "dalvik.log")
    expected = {"full.collections": 6, "pause.total": 0.086, "duration.total": 0.254, "wall": 10,
                "freed.total": 8780 * KB, "blocked.total": 0.026, "live.max": 9951 * KB}
    assert {name: run["metrics"][name] for name in expected} == approx(expected)
    assert (run["formats"], run["partial"]) == (["dalvik"], [])


@pytest.mark.parametrize("line, pause, freed", [
    ("GC_EXPLICIT freed 47K, 77% free 238K/1024K, external 0K/0K, paused 15ms", 0.015, 47 * KB),
    ("GC_FOR_MALLOC freed 3120 objects / 182744 bytes in 64ms", 0.064, 182744)])
def test_older_dalvik_has_no_duration(line, pause, freed):
    found = metrics(stdin=logged(line))
    assert (found["pause.total"], found["freed.total"]) == (pause, freed)
    assert "duration.total" not in found


@pytest.mark.parametrize("end", ["4ms", "4ms+", "4ms+7ms", "total 6"])
def test_a_dalvik_line_that_is_cut_short_is_no_collection(end):
    whole = logged(DALVIK)
    run = only_run(stdin=whole + whole[:whole.index(end) + len(end)])
    assert (run["metrics"]["collections"], run["cut_off"]) == (1, True)


def test_studio_export_holds_the_same_as_the_log():
    exported = runs(SAMPLES / "art" / "studio-export.logcat")
    plain = runs(SAMPLES / "art" / "threadtime.log")
    assert [run["metrics"] for run in exported] == [approx(run["metrics"]) for run in plain]
    assert (exported[0]["label"], "art-studio" in exported[0]["formats"]) == (PACKAGE, True)


def test_studio_export_in_another_order_and_cut_off():
    entry = {"message": "first\n" + GC, "header": {"processName": None, "tag": TAG, "pid": 5}}
    text = json.dumps({"logcatMessages": [entry, entry], "metadata": None})
    assert metrics(stdin=text)["collections"] == 2
    run = only_run(stdin=text[:-40])
    assert (run["pid"], run["metrics"]["collections"], len(run["warnings"])) == (5, 1, 1)
    assert run["cut_off"]


@pytest.mark.parametrize("first, second", [
    ("Background", "young"), ("young", "concurrent"), ("copying", "GC"), ("GC", "freed"),
    ("Background you", "ng")])
def test_a_line_wrapped_before_its_figures(first, second):
    text = re.sub(f"{first} ?{second}", f"{first}\n{second}", GC).replace(" 54%", "\n54%")
    later = logged(time="03-14 09:26:59.455")
    assert metrics("--strict", stdin=logged(text) + later) == metrics(stdin=logged() + later)


@pytest.mark.parametrize("text", [GC.replace("GC freed", "GC fr\need"),
                                  GC.replace("young ", "young\n\n")], ids=["word", "lost start"])
def test_a_wrap_that_cannot_be_mended_is_damage(text):
    run = only_run(stdin=logged() + logged(text))
    assert run["metrics"]["collections"] == 1 and run["warnings"]

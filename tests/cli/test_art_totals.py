"""ART's timings dumps and metrics reports, and which of them wins."""
import re

import pytest
from pytest import approx

from harness import SAMPLES, gcplot, metrics, only_run, runs

ART = SAMPLES / "art"
MB = 1024 ** 2
GC = ("Explicit concurrent copying GC freed 22(22KB) AllocSpace objects, 0(0B) LOS objects, "
      "54% free, 9836KB/21MB, paused 30ms,40ms total 105ms")


def dump(count=4, waited_ms=5):
    """Each collection pauses for 10 ms and lasts for 100 ms."""
    return f"""Heap: 2% free, 51MB/52MBImage spaces:
Dumping cumulative Gc timings
Start Dumping Averages for {count} iterations for concurrent mark compact
MarkingPhase:\tSum: 6.832ms Avg: 3.416ms
Done Dumping Averages
concurrent mark compact paused:\tSum: {count}0ms 99% C.I. 0.1ms-7ms Avg: 5ms Max: 8ms
concurrent mark compact freed-bytes: Avg: 28MB Max: 51MB Min: 12MB
concurrent mark compact total time: {count}00ms mean time: 100ms
concurrent mark compact freed: 112MB
Total time spent in GC: {count}00ms
Total bytes allocated 163MB
Total bytes freed 112MB
Total memory 52MB
Max memory 192MB
Total mutator paused time: {count}0ms
Total time waiting for GC to complete: {waited_ms}ms
Total GC count: {count}
Total GC time: {count}00ms
Total blocking GC count: 1
Total blocking GC time: 77ms
Total pre-OOME GC count: 2
Start Dumping Averages for 86 iterations for JIT timings
Done Dumping Averages
suspend all histogram:\tSum: 9s 99% C.I. 1us-2s Avg: 1s Max: 3s
"""


def report(age_ms=20000, session=None, **counters):
    counters = counters or {"YoungGcCount": 0, "FullGcCount": 4, "TotalGcCollectionTime": 444,
                            "WorldStopTimeDuringGCAvg": 11000}
    return (f"*** ART internal metrics ***\n  Metadata:\n    timestamp_since_start_ms: {age_ms}\n"
            + (f"    session_id: {session}\n    uid: 10123\n" if session else "") + "  Metrics:\n"
            + "".join(f"    {name}: count = {value}\n" for name, value in counters.items())
            + "*** Done dumping ART internal metrics ***\n")


def section(body, pid=536, time="13:01:12", name="com.example.notes"):
    return (f"----- pid {pid} at 2025-09-04 {time} -----\nCmd line: {name}\n{body}"
            f"----- end {pid} -----\n")


def logged(text, pid=536, second=10):
    return "".join(f"09-04 13:00:{second}.000 {pid:5} {pid:5} I m.example.notes: {line}\n"
                   for line in text.splitlines())


def assert_holds(found, expected):
    assert {name: found.get(name) for name in expected} == approx(expected)


def test_a_dump_gives_totals_and_only_bounds_for_maxima():
    run = only_run(stdin=section(dump()))
    assert_holds(run["metrics"], {
        "collections": 4, "young.collections": 0, "full.pause.total": 0.04, "pause.mean": 0.01,
        "pause.max": 0.008, "duration.total": 0.4, "blocked.total": 0.005, "freed.max": 51 * MB,
        "full.freed.mean": 28 * MB, "allocated.total": 163 * MB, "heap_limit": 192 * MB,
        "oom_collections": 2, "collected.total": None, "wall": None, "pause.p99": None})
    assert set(run["partial"]) == {"pause.max", "full.pause.max", "heap.max"}
    assert (run["pid"], run["label"], run["warnings"]) == (536, "com.example.notes", [])


def test_a_dump_and_its_report_cover_the_same_stretch():
    assert_holds(metrics(stdin=section(dump() + report())),
                 {"wall": 20, "gc_share": 0.002, "duration.total": 0.4, "pause.mean": 0.01})


@pytest.mark.parametrize("text", [
    logged(dump()) + logged(report(session=7), second=50),
    section(dump() + report()) + section(dump(8, 9), time="13:05:00"),
    section(dump()) + logged(GC) + logged(GC, second=20)], ids=["report", "dump", "lines"])
def test_no_share_from_different_stretches(text):
    found = metrics(stdin=text)
    assert "wall" in found and "gc_share" not in found


@pytest.mark.parametrize("order", [1, -1])
def test_the_latest_dump_wins_wherever_it_stands(order):
    both = [section(dump() + report()),
            section(dump(8, 9) + report(age_ms=50000), time="13:01:42")]
    assert_holds(metrics(stdin="".join(both[::order])),
                 {"collections": 8, "wall": 50, "gc_share": 0.08 / 50})


@pytest.mark.parametrize("order", [1, -1])
def test_lines_add_a_timeline_to_a_dump_but_not_to_its_totals(order):
    run = only_run(stdin="".join([section(dump() + report()), logged(GC)][::order]))
    assert_holds(run["metrics"], {"collections": 4, "pause.total": 0.04, "pause.max": 0.07,
                                  "pause.p50": 0.07, "gc_share": 0.002})
    assert "pause.p50" in run["partial"] and "pause.total" not in run["partial"]
    assert run["label"] == "com.example.notes"


def test_only_sections_with_a_dump_are_runs():
    idle = ("Dumping cumulative Gc timings\nTotal mutator paused time: 0\n"
            "Total time waiting for GC to complete: 333ns\nTotal GC count: 0\n")
    text = (section("", pid=1, name="/system/bin/vold") + section(idle, pid=2)
            + "----- Waiting Channels: pid 3 at 2025 -----\nCmd line: other\n----- end 3 -----\n"
            + section(dump(), pid=2, name="com.example.mail"))
    assert [(run["label"], run["metrics"]["collections"]) for run in runs(stdin=text)] == [
        ("com.example.notes", 0), ("com.example.mail", 4)]


def test_blocks_of_two_processes_may_interleave():
    first = logged(dump() + report(), pid=1).splitlines(True)
    second = logged(dump(8) + report(age_ms=5000), pid=2).splitlines(True)
    found = runs(stdin="".join(a + b for a, b in zip(first, second)))
    assert [run["metrics"]["gc_share"] for run in found] == approx([0.002, 0.016])


@pytest.mark.parametrize("layout", ["[ 03-14 09:26:55.455   536:  540 I/art ]\n{}\n\n",
                                    "I(  536) {}  (art)\n", "> {}\n", "?? {}\n"])
def test_blocks_behind_other_prefixes(layout):
    text = "".join(layout.format(line) for line in (dump() + report()).splitlines())
    run = only_run(stdin=text)
    assert_holds(run["metrics"], {"full.pause.total": 0.04, "gc_share": 0.002})
    assert run["warnings"] == []


def test_the_long_layout_has_one_header_for_many_lines():
    run = only_run(stdin="[ 03-14 09:26:55.455   536:  540 I/art ]\n" + report(session=7) + "\n")
    assert (run["pid"], run["metrics"]["collections"]) == (536, 4)


def test_a_dump_that_is_cut_off_gives_lower_bounds_and_displaces_no_whole_one():
    cut = dump(8).split("Total time spent")[0]
    run = only_run(stdin=cut)
    assert (run["cut_off"], run["metrics"]["collections"]) == (True, 8)
    assert "collections" in run["partial"]
    assert metrics(stdin=dump() + cut)["collections"] == 4


@pytest.mark.parametrize("good, bad", [("Max: 8ms", "Max: 8"), ("Max: 8ms", "")])
def test_a_damaged_figure_of_a_dump_is_absent(good, bad):
    run = only_run(stdin=dump().replace(good, bad))
    assert_holds(run["metrics"], {"pause.max": None, "pause.total": 0.04})
    assert ":6: expected" in run["warnings"][0]


def test_what_an_app_logs_after_a_dump_is_not_part_of_it():
    run = only_run(stdin=logged(dump() + "Max memory 1MB\nTotal memory is low"))
    assert (run["metrics"]["heap_limit"], run["warnings"]) == (192 * MB, [])


def test_a_note_after_a_collectors_name_is_not_part_of_it():
    noted = dump().replace("compact\n", "compact <- Slow\n")
    assert metrics(stdin=noted)["full.pause.total"] == 0.04


def test_a_count_that_lost_digits_is_not_believed():
    cut = dump(26).split("Total GC count")[0] + "Total GC count: 2"
    assert metrics(stdin=cut)["collections"] == 26


def test_android_5_adds_up_its_collectors_and_resets_them():
    text = (ART / "anr-5.txt").read_text()
    run = only_run(stdin=text)
    assert_holds(run["metrics"], {"collections": 27 + 63, "collected.total": 7792641 + 16959867,
                                  "young.freed.total": 834 * MB})
    assert "collections" not in run["partial"]
    assert {"collections", "pause.total"} <= set(only_run(stdin=text * 2)["partial"])


def android_5(allocated):
    """Without its heading. Its collectors freed 1181 MB, and its heap is 38 MB."""
    text = (ART / "anr-5.txt").read_text().replace("1202MB", allocated)
    return text[text.index("Dumping cumulative"):text.index("DALVIK THREADS")]


def test_android_5_dump_that_freed_more_than_came_since_the_last_is_another_process():
    found = runs(stdin=android_5("1202MB") + android_5("1210MB"))
    assert [run["metrics"]["allocated.total"] for run in found] == [1202 * MB, 1210 * MB]
    assert not any("collections" in run["partial"] or run["warnings"] for run in found)


@pytest.mark.parametrize("allocated", ["2383MB", "2GB"])
def test_nameless_dumps_that_may_be_of_one_process_are_one_run_and_say_so(allocated):
    run = only_run(stdin=android_5("1202MB") + android_5(allocated))
    assert "collections" in run["partial"] and "----- pid" in run["warnings"][0]


def test_a_dump_at_shutdown_has_cpu_times():
    assert_holds(metrics(ART / "shutdown-dump-11.log"), {"gc_cpu.total": 13.578, "cpu": 114.055})


def test_metadata_is_given_for_each_collection():
    assert_holds(metrics(ART / "metrics-12-preview.txt"), {
        "collections": 46, "pause.total": 0.014701, "wall": 120.011, "duration.p50": None,
        "gc_share": 0.014701 / 120.011, "metadata.mean": 10739712 / 46, "metadata.total": None})
    unmeasured = report(YoungGcCount=1, FullGcCount=1, TotalGcMetaDataSize=0)
    assert "metadata.mean" not in metrics(stdin=unmeasured)


def test_units_of_a_report():
    run = only_run(stdin=report(
        YoungGcCount=0, FullGcCount=2, FullGcCountDelta=1, GcWorldStopCount=2, GcWorldStopTime=157,
        WorldStopTimeDuringGCAvg=78, FullGcDuration=23, FullGcFreedBytes=999,
        FullGcThroughputAvg=501, YoungGcThroughputAvg=0))
    assert_holds(run["metrics"], {
        "collections": 2, "pause.total": 157e-6, "full.duration.total": 0.023,
        "full.throughput.mean": 501 * MB, "young.throughput.mean": None, "full.freed.total": 999})
    assert "full.freed.total" in run["partial"]
    assert_holds(metrics(stdin=report()), {"pause.total": 0.044, "pause.mean": 0.011})


def test_a_collector_that_feeds_no_generation_does_not_look_idle():
    found = metrics(stdin=report(YoungGcCount=0, FullGcCount=0, TotalGcCollectionTime=90))
    assert_holds(found, {"collections": None, "full.collections": None, "duration.total": 0.09})


def test_sessions_are_runs_even_where_a_double_cannot_tell_them_apart():
    text = "".join(report(age_ms=age, session=2 ** 62 + session, GcWorldStopCount=count)
                   for age, session, count in [(10, 0, 1), (20, 0, 3), (10, 1, 5)])
    for form in (text, logged(text)):
        assert [run["metrics"]["collections"] for run in runs(stdin=form)] == [3, 5]
    assert runs(stdin=text)[0]["label"] == "uid 10123"


@pytest.mark.parametrize("flawed, cut_off", [
    (report(30000, 7, GcWorldStopCount=99).split("9\n")[0], True),
    (report(30000, 7, GcWorldStopCount=9, GcWorldStopTime="-5"), False),
    (report(30000, 7, GcWorldStopCount=9, GcWorldStopTime=10 ** 30), False),
], ids=["cut", "negative", "huge"])
def test_totals_are_those_of_the_last_whole_report(flawed, cut_off):
    run = only_run(stdin=report(session=7) + flawed)
    assert_holds(run["metrics"], {"collections": 4, "wall": 20})
    assert (run["cut_off"], len(run["warnings"])) == (cut_off, 1)


def test_a_heading_alone_is_no_run():
    text = "*** ART internal metrics ***\nDumping cumulative Gc timings\n<art_runtime_metrics>?\n"
    assert "no GC data" in gcplot("report", "-", stdin=text, status=2).stderr


XML = (ART / "metrics-14.xml").read_text()
XML_COUNTS = [int(count) for count in re.findall(
    r"<GcWorldStopCount><counter_type>count</counter_type><value>(\d+)", XML)]


@pytest.mark.parametrize("text", [
    XML, '<?xml version="1.0"?>\n' + XML.replace("><", ">\n  <"), "$ cat metrics\n" + XML + "\n",
    "\n" + XML.replace("><", ">\r\n<")], ids=["plain", "indented", "in a log", "as lines"])
def test_xml_reports_follow_one_another(text):
    run = only_run(stdin=text)
    assert (run["formats"], run["warnings"]) == (["art-metrics-xml"], [])
    assert run["metrics"]["collections"] == XML_COUNTS[-1]


@pytest.mark.parametrize("text, last, cut_off", [
    (XML[:-100], -2, True), (XML[:900] + XML, -1, False),
    (XML.replace("</uid>", "</oid>", 1), -1, False)], ids=["cut", "interrupted", "malformed"])
def test_a_broken_xml_report_costs_only_itself(text, last, cut_off):
    run = only_run(stdin=text)
    assert run["metrics"]["collections"] == XML_COUNTS[last]
    assert (run["cut_off"], len(run["warnings"])) == (cut_off, 1)


@pytest.mark.parametrize("second", [dump(3), dump(9, waited_ms=1)], ids=["count", "waits"])
def test_a_figure_that_falls_is_another_process(second):
    before, after = runs(stdin=dump(4) + second)
    assert before["metrics"]["collections"] == 4 != after["metrics"]["collections"]

"""Samples of GHC's cumulative counters: RTSStats, and Prometheus scrapes."""
import re
import textwrap

import pytest
from harness import SAMPLES, gcplot, metrics, only_run, runs

STATS = (SAMPLES / "ghc/rtsstats-new-fields.txt").read_text()
LINES = STATS.splitlines(True)
SCRAPE = (SAMPLES / "ghc/prometheus-scrape.txt").read_text()


def values(field):
    return [int(value) for value in re.findall(rf"\b{field} = (\d+)", STATS)]


def sample(gcs, majors, generation, seconds):
    return (f"RTSStats {{gcs = {gcs}, major_gcs = {majors}, max_live_bytes = 0, "
            f"elapsed_ns = {seconds}000000000, gc = GCDetails {{gcdetails_gen = {generation}, "
            "gcdetails_block_fragmentation_bytes = 0, gcdetails_sync_elapsed_ns = 954940510259}}\n")


def scrape(gcs, seconds, labels=""):
    return f"ghc_gcs_total{labels} {gcs}\nghc_elapsed_seconds_total{labels} {seconds}\n"


def test_totals_are_the_last_sample():
    run = only_run(stdin=STATS)
    found = run["metrics"]
    assert found["collections"] == values("gcs")[-1]
    assert found["sync.total"] == values("gc_sync_elapsed_ns")[-1] / 1e9
    assert found["pause.total"] == values("gc_elapsed_ns")[-1] / 1e9
    assert found["live.mean"] == values("cumulative_live_bytes")[-1] / values("major_gcs")[-1]
    assert found["fragmentation.max"] == max(values("gcdetails_block_fragmentation_bytes"))
    assert run["partial"] == ["fragmentation.max"]
    assert not {"pause.max", "pause.p50"} & found.keys()


@pytest.mark.parametrize("text", [
    "".join(f"stats: Just ({line.strip()}) ok\n" for line in LINES),
    STATS.replace(", ", "\n    , ").replace(" {", "\n    { ").replace("}", "\n    }"),
    STATS.replace("\n", " "),
], ids=["in a log line", "pretty-printed", "one line"])
def test_layouts(text):
    assert metrics("--strict", stdin=text) == metrics(stdin=STATS)


def test_restart():
    found = [run["metrics"]["collections"] for run in runs(stdin=STATS + LINES[0])]
    assert found == [values("gcs")[-1], values("gcs")[0]]


def test_truncated_line_costs_only_itself():
    run = only_run(stdin=LINES[0] + LINES[1][:300] + "\n" + LINES[2])
    assert run["metrics"]["collections"] == values("gcs")[2] and run["warnings"]


def test_file_that_ends_inside_a_sample():
    run = only_run(stdin=LINES[0] + LINES[1][:17])
    assert run["cut_off"] and run["metrics"]["collections"] == values("gcs")[0]


def test_zeros_before_the_first_collection_describe_nothing():
    found = metrics(stdin=sample(0, 0, 0, 1))
    assert found["collections"] == 0
    assert not {"live.max", "fragmentation.max", "sync.total"} & found.keys()


@pytest.mark.parametrize("majors, generation", [(4, 2), (3, 1)], ids=["seen", "implied"])
def test_third_generation(majors, generation):
    found = metrics(stdin=sample(10, 3, 0, 1) + sample(20, majors, generation, 2))
    assert found["gen2.collections"] == majors
    assert not {"gen0.collections", "gen1.collections"} & found.keys()


def test_scrape():
    found = metrics(stdin=SCRAPE)
    expected = {"gen0.collections": 1588, "gen1.collections": 8, "pause.total": 0.716740834,
                "wall": 2.051619554, "heap.max": 134217728, "live.max": 48079408}
    assert {name: found[name] for name in expected} == expected


def test_repeated_scrapes_are_samples():
    first, second = runs(stdin=scrape(5, 1) + scrape("1.2e3", 2) + scrape("3.0", 0.5))
    assert (first["metrics"]["collections"], second["metrics"]["collections"]) == (1200, 3)


def test_labels_tell_processes_apart():
    a, b = '{pod="a} 1"}', '{pod="b"}'
    found = runs(stdin=scrape(50, 9, a) + scrape(7, 1, b) + scrape(60, 10, a) + scrape(8, 2, b))
    assert [(run["label"], run["metrics"]["collections"]) for run in found] == [
        (a[1:-1], 60), (b[1:-1], 8)]


def test_half_a_scrape_is_left_out():
    run = only_run(stdin=scrape(50, 1) + "ghc_gcs_total 6")
    assert run["metrics"]["collections"] == 50 and run["warnings"]


@pytest.mark.parametrize("start", ["rts_gc_", "rts.gc.", "shop_rts_gc_"])
def test_ekg(start):
    found = metrics(stdin=f"{start}num_gcs 40\n{start}gc_wall_ms 250\n{start}wall_ms 1000\n"
                    f"{start}mutator_wall_ms 750\n{start}peak_megabytes_allocated 3\n")
    assert (found["collections"], found["gc_share"], found["heap.max"]) == (40, 0.25, 3 << 20)


def test_all_zeros_means_no_statistics():
    done = gcplot("report", "-", stdin="rts_gc_num_gcs 0\nrts_gc_wall_ms 0\n", status=2)
    assert "+RTS -T" in done.stderr


def test_value_that_ends_the_file_may_be_cut():
    run = only_run(stdin=scrape(50, "12.5").rstrip())
    assert run["metrics"]["collections"] == 50 and "wall" not in run["metrics"]
    assert run["cut_off"] and "line end" in run["warnings"][0]
    assert metrics("--strict", stdin=scrape(50, "12.5 1700000000").rstrip())["wall"] == 12.5


@pytest.mark.parametrize("width", [45, 60, 80])
def test_wrapped_samples(width):
    text = "".join(textwrap.fill(line, width, break_long_words=False) + "\n" for line in LINES)
    assert metrics("--strict", stdin=text) == metrics(stdin=STATS)


def test_pid_on_the_line_tells_workers_apart():
    counts = [(7, 50), (8, 10), (7, 60), (8, 20)]
    found = runs(stdin="".join(f"[pid {pid}] {sample(gcs, 1, 1, gcs)}" for pid, gcs in counts))
    assert [(run["pid"], run["metrics"]["collections"]) for run in found] == [(7, 60), (8, 20)]

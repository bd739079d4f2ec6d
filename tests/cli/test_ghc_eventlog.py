"""GHC's binary eventlog: real ones against their run's totals, and made-up ones for each rule."""
import re
import struct

import pytest
from harness import SAMPLES, gcplot, metrics, only_run, runs

GHC = SAMPLES / "ghc"
MS = 1_000_000
NO_CAPABILITY = VARIES = 0xFFFF
START, END, REQUEST, BLOCK, ARGS, ENVIRONMENT = 9, 10, 12, 18, 30, 31
ALLOCATED, HEAP, LIVE, STATS, UNKNOWN = 49, 50, 51, 53, 999
SIZES = {START: 0, END: 0, REQUEST: 0, BLOCK: 14, ARGS: VARIES, ENVIRONMENT: VARIES,
         ALLOCATED: 12, HEAP: 12, LIVE: 12, STATS: 58, UNKNOWN: 3}


def event(kind, ms, payload=b""):
    length = struct.pack(">H", len(payload)) if SIZES.get(kind) == VARIES else b""
    return struct.pack(">HQ", kind, ms * MS) + length + payload


def amount(kind, ms, value):
    return event(kind, ms, struct.pack(">IQ", 0, value))


def block(capability, *events):
    body = b"".join(events)
    return event(BLOCK, 0, struct.pack(">IQH", len(body) + 24, 0, capability)) + body


def collection(start, end, generation=0, size=58, inside=b""):
    stats = struct.pack(">IHQQQI", 0, generation, 100, 10, 4096, 1).ljust(size, b"\0")
    return event(START, start) + inside + event(STATS, end + 1, stats) + event(END, end)


def log(*blocks, sizes=SIZES, end=b"\xff\xff"):
    types = b"".join(b"etb\0" + struct.pack(">HHI", kind, size, 1) + b"?\0\0\0\0ete\0"
                     for kind, size in sizes.items())
    return b"hdrbhetb" + types + b"hetehdredatb" + b"".join(blocks) + end


@pytest.mark.parametrize("name", ["sync", "nonmoving"])
def test_agrees_with_the_runtime(name):
    totals = (GHC / f"machine-{name}-run.txt").read_text()
    pairs = dict(re.findall(r'\("(.*)", "(.*)"\)', totals))
    keys = {"allocated.total": "bytes allocated", "copied.total": "copied_bytes",
            "live.max": "max_live_bytes", "slop.max": "max_slop_bytes",
            "heap.max": "max_mem_in_use_bytes", "gen0.collections": "gen_0_collections",
            "gen1.collections": "gen_1_collections", "gen0.pause.total": "gen_0_wall_seconds",
            "gen1.pause.max": "gen_1_max_pause_seconds"}
    if name == "nonmoving":
        keys["gen1.remark.total"] = "nonmoving_sync_wall_seconds"
    found = metrics(GHC / f"{name}.eventlog")
    for metric, key in keys.items():
        assert found[metric] == pytest.approx(float(pairs[key]), abs=5e-6), metric


def test_label_and_nursery():
    run = only_run(GHC / "sync.eventlog")
    assert run["label"] == "./load-thr +RTS -N2"
    whole = only_run(GHC / "sync.eventlog", "--keep-arguments")
    assert whole["label"] == "./load-thr sync 40 +RTS -N2"
    assert run["metrics"]["nursery"] == 2 << 20


def test_no_sync_without_threads():
    assert "sync.total" not in metrics(GHC / "batch.eventlog")


def test_parallel_collection_counts_once():
    found = metrics(stdin=log(block(1, event(START, 12), event(END, 30)),
                              block(0, event(REQUEST, 10), collection(13, 20))))
    assert (found["collections"], found["pause.total"], found["sync.total"]) == (1, 0.007, 0.003)
    assert found["wall"] == 0.03


def test_allocation_is_matched_by_time_across_blocks():
    found = metrics(stdin=log(
        block(1, amount(ALLOCATED, 11, 5), collection(20, 22, 1, inside=amount(ALLOCATED, 21, 55)),
              amount(ALLOCATED, 30, 56)),
        block(0, collection(10, 12, inside=amount(ALLOCATED, 11, 100)), amount(ALLOCATED, 21, 300),
              amount(ALLOCATED, 30, 302))))
    assert (found["gen0.allocated.max"], found["gen1.allocated.max"]) == (105, 250)
    assert found["allocated.total"] == 358


def test_collection_that_straddles_two_blocks():
    found = metrics(stdin=log(block(0, collection(10, 12, 1)), block(1, collection(2, 3)),
                              block(0, amount(HEAP, 13, 9000), amount(LIVE, 13, 700))))
    assert (found["gen1.heap.max"], found["gen1.live.max"], found["slop.max"]) == (9000, 700, 10)
    assert "gen0.live.max" not in found


@pytest.mark.parametrize("size", [50, 58, 80])
def test_sizes_come_from_the_header(size):
    data = log(block(0, event(UNKNOWN, 1, b"abc"), collection(2, 4, size=size)),
               sizes={**SIZES, STATS: size})
    assert metrics("--strict", stdin=data)["fragmentation.max"] == 4096


def test_environment_is_never_shown():
    data = log(block(0, collection(1, 2)),
               block(NO_CAPABILITY, event(ARGS, 0, b"\0\0\0\0./a\0b\0"),
                     event(ENVIRONMENT, 0, b"\0\0\0\0KEY=value\0")))
    assert only_run("--keep-arguments", stdin=data)["label"] == "./a b"


@pytest.mark.parametrize("end", [b"", collection(5, 6)[:-3], event(77, 5) + collection(5, 6),
                                 b"\0\x09" + b"\xee" * 8],
                         ids=["no end", "inside a collection", "undeclared", "absurd time"])
def test_what_precedes_the_damage_is_kept(end):
    run = only_run(stdin=log(block(0, collection(1, 2), end), end=b""))
    assert run["cut_off"] and run["warnings"] and run["metrics"]["collections"] == 1


def test_lost_buffer_makes_counts_partial():
    readings = [amount(ALLOCATED, ms, ms) for ms in (10, 20, 30)]
    run = only_run(stdin=log(block(0, collection(1, 2), *readings), end=b""))
    assert "collections" in run["partial"]


def test_impossible_collections_are_skipped():
    run = only_run(stdin=log(block(0, collection(1, 2), collection(9, 5), collection(10, 11, 64))))
    assert run["metrics"]["collections"] == 1 and "2 damaged" in run["warnings"][0]


def test_joined_logs():
    assert len(runs(stdin=log(block(0, collection(1, 2))) * 2)) == 2


@pytest.mark.parametrize("data, reason", [
    (log(end=b""), "SIGINT"), (log(block(0, event(UNKNOWN, 1, b"abc"))), "-l-ag"),
    (log(block(0, event(START, 1), event(END, 2)), sizes={START: 0, END: 0, BLOCK: 14}), "too old"),
    (log()[:30], "header"),
], ids=["killed", "no GC events", "old", "short header"])
def test_says_why_there_is_nothing(data, reason):
    assert reason in gcplot("report", "-", stdin=data, status=2).stderr

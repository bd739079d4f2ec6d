"""GHC's totals at exit: +RTS -t --machine-readable, -t and -s."""
import re

import pytest
from harness import SAMPLES, gcplot, metrics, only_run, runs

GHC = SAMPLES / "ghc"
MIB = 1 << 20
MACHINE = (GHC / "machine-9.0.txt").read_text()
LIST = MACHINE.split("\n", 1)[1]
SUMMARY = (GHC / "summary-9.10-N2.txt").read_text()
ONELINE = ("<<ghc: 115200864 bytes, 111 GCs, 947660/1058440 avg/max bytes residency (20 samples), "
           "5M in use, 0.002 INIT (0.001 elapsed), 0.060 MUT (0.095 elapsed), "
           "0.057 GC (0.077 elapsed) :ghc>>\n")


def with_values(text, **values):
    for key, value in values.items():
        text, count = re.subn(rf'"{key}", "[^"]*"', f'"{key}", "{value}"', text)
        assert count == 1
    return text


def lines_with(text, *words):
    return "".join(line for line in text.splitlines(True) if any(word in line for word in words))


def test_machine_keys():
    keys = {"collections": "num_GCs", "allocated.total": "bytes allocated",
            "copied.total": "copied_bytes", "live.mean": "average_bytes_used",
            "live.max": "max_bytes_used", "heap.max": "max_mem_in_use_bytes",
            "slop.max": "max_slop_bytes", "pause.total": "GC_wall_seconds",
            "gc_cpu.total": "GC_cpu_seconds", "wall": "total_wall_seconds",
            "cpu": "total_cpu_seconds", "startup": "init_wall_seconds",
            "shutdown": "exit_wall_seconds", "gen0.collections": "gen_0_collections",
            "gen1.pause.total": "gen_1_wall_seconds", "gen1.gc_cpu.total": "gen_1_cpu_seconds",
            "gen0.pause.max": "gen_0_max_pause_seconds",
            "gen0.pause.mean": "gen_0_avg_pause_seconds"}
    pairs = dict(re.findall(r'\("(.*)", "(.*)"\)', MACHINE))
    found = metrics(stdin=MACHINE)
    for name, key in keys.items():
        assert found[name] == float(pairs[key]), name


def test_totals_give_no_percentiles_and_fragmentation_is_a_lower_bound():
    run = only_run(stdin=MACHINE)
    assert not {"pause.p99", "pause.min", "sync.total"} & run["metrics"].keys()
    assert run["partial"] == ["fragmentation.max"]
    assert run["metrics"]["gc_share"] == pytest.approx(0.419718 / 0.786318)


def test_old_keys():
    found = metrics(GHC / "machine-7.10.txt")
    assert (found["gen0.collections"], found["gen1.collections"]) == (1772 - 14, 14)
    assert (found["wall"], found["cpu"]) == (1.134, 0.464)


def test_command_line_tells_how_many_generations():
    found = metrics(stdin="prog +RTS -G3 -tout \n" + ONELINE)
    assert found["gen2.collections"] == 20
    assert not {"gen0.collections", "gen1.collections"} & found.keys()


def test_sync_key():
    text = LIST.replace(' ,("exit_cpu', ' ,("GC_sync_wall_seconds", "0.25")\n ,("exit_cpu')
    assert metrics(stdin=text)["stall.total"] == pytest.approx(0.419718 + 0.25)


@pytest.mark.parametrize("text", [
    LIST.replace("\n", ""),
    "".join(f"[job 7] {line}" for line in LIST.splitlines(True)),
    LIST.replace(' ,("GC_cpu', 'building [ 50% ]\n ,("sparks_dud ", "0")\n ,("GC_cpu'),
    LIST.replace("\n", "").replace('"', '\\"'),
], ids=["one line", "unknown prefix", "other output", "inside JSON"])
def test_machine_layouts(text):
    assert metrics("--strict", stdin=text) == metrics(stdin=LIST)


@pytest.mark.parametrize("block", [LIST, LIST.replace("\n", ""), ONELINE, SUMMARY],
                         ids=["machine", "machine on one line", "oneline", "summary"])
def test_each_block_is_an_execution(block):
    assert [run["execution"] for run in runs(stdin=block * 3)] == [0, 1, 2]


def test_list_that_breaks_off_does_not_pass_one_generation_for_all():
    first, second = runs(stdin=LIST[:LIST.index(' ,("gen_1_coll')] + LIST)
    assert first["cut_off"] and not second["cut_off"]
    assert first["metrics"]["collections"] == 223
    assert "pause.max" not in first["metrics"]


@pytest.mark.parametrize("value", ["-1", "18446744073709551616", "12.5", "nan", "", "1e999"])
def test_impossible_count_costs_only_itself(value):
    run = only_run(stdin=with_values(LIST, copied_bytes=value))
    assert "copied.total" not in run["metrics"] and run["metrics"]["collections"] == 223
    assert "copied_bytes" in run["warnings"][0]


def test_negative_time_is_absent_but_no_damage():
    assert "shutdown" not in metrics("--strict", stdin=with_values(LIST, exit_wall_seconds=-0.001))


def test_generation_never_collected():
    found = metrics(stdin=with_values(
        LIST, num_GCs=184, num_byte_usage_samples=0, max_bytes_used=0, gen_1_collections=0,
        gen_1_wall_seconds=0, gen_1_max_pause_seconds=0, gen_1_avg_pause_seconds=0))
    assert found["gen1.collections"] == found["gen1.pause.total"] == 0
    assert not {"gen1.pause.max", "gen1.pause.mean", "live.max"} & found.keys()


def test_miscounted_cpu_is_not_repeated():
    run = only_run(stdin=with_values(LIST, GC_cpu_seconds=0.5))
    assert not [name for name in run["metrics"] if "gc_cpu" in name or "copied" in name]
    assert "miscount" in run["warnings"][0]


@pytest.mark.parametrize("printed", [300 * 4096, 300 * 4096 // 64])
def test_fragmentation_that_is_64_times_too_small(printed):
    found = metrics(stdin=with_values(LIST, fragmentation_bytes=printed))
    assert found["fragmentation.max"] == 300 * 4096


def test_nonmoving_keys():
    text = (GHC / "machine-nonmoving-run.txt").read_text()
    found = metrics("--strict", stdin=with_values(text, nonmoving_sync_avg_pause_seconds="-nan"))
    assert (found["gen1.remark.max"], found["gen1.duration.total"]) == (0.013025, 0.345449)
    assert found["nursery"] == 4 * MIB


@pytest.mark.parametrize("command, label", [
    ("'./a' 'it'\\''s' +RTS '-A1m' '-tout' '--machine-readable' ", "./a it's +RTS -A1m"),
    ("pandoc -s doc.md +RTS -tout ", "pandoc -s doc.md"),
    ("$ ./a +RTS -s -N2 -RTS -t in", "./a +RTS -N2 -RTS -t in"),
    ("I ran it with +RTS -t and got this:", None),
    ("642648862277", None),
])
def test_label(command, label):
    assert only_run("--keep-arguments", stdin=f"{command}\n{LIST}")["label"] == label


def test_oneline():
    found = metrics(stdin=ONELINE)
    expected = {"allocated.total": 115200864, "gen0.collections": 91, "live.mean": 947660,
                "live.max": 1058440, "heap.max": 5 * MIB, "gc_cpu.total": 0.057,
                "pause.total": 0.077, "wall": 0.173, "cpu": 0.119}
    assert {name: found[name] for name in expected} == expected
    assert len(runs(GHC / "oneline-runs.txt")) == 4


@pytest.mark.parametrize("text", [
    ONELINE.replace("111 GCs", "111 GCs (91 + 20)").replace("5M", "84640 bytes GC work, 5M")
    .replace(" :ghc", ", 0.01 GC(0) (0.02 elapsed), 1 balance :ghc"),
    ONELINE.replace(" (20 samples)", "\n(20 samples)"),
], ids=["nofib", "wrapped"])
def test_oneline_layouts(text):
    assert metrics("--strict", stdin=text) == metrics(stdin=ONELINE)


def test_oneline_wrapped_inside_a_number():
    run = only_run(stdin=ONELINE.replace("0.057 GC", "0.0\n57 GC"))
    assert "gc_cpu.total" not in run["metrics"] and run["warnings"]


def test_summary():
    found = metrics(stdin=SUMMARY)
    expected = {"allocated.total": 1197551128, "copied.total": 98777192, "live.max": 9366336,
                "slop.max": 337088, "heap.max": 45 * MIB, "collections": 147, "pause.max": 0.0452,
                "gen0.pause.total": 0.125, "gen1.gc_cpu.total": 0.158, "pause.total": 0.357,
                "startup": 0.003, "shutdown": 0.004, "wall": 0.91, "cpu": 0.618}
    assert {name: found[name] for name in expected} == expected


def test_summary_that_lost_its_blanks_and_line_ends():
    text = SUMMARY.split("\n", 1)[1]
    assert metrics(stdin=" ".join(text.split())) == metrics(stdin=text)


def test_summary_sync_line_and_times_without_padding():
    text = SUMMARY.replace("  EXIT", "  GC SYNC time            (  0.137s elapsed)\n  EXIT")
    found = metrics(stdin=text.replace("(  0.910s", "(1130.880s"))
    assert (found["sync.total"], found["pause.total"], found["wall"]) == (0.137, 0.357, 1130.88)


def test_nonmoving_rows_are_neither_collections_nor_gc_time():
    run = only_run(GHC / "summary-9.6-nonmoving.txt")
    found = run["metrics"]
    assert (found["collections"], found["pause.total"]) == (171, 0.366)
    assert (found["remark.total"], found["gen1.duration.max"]) == (0.021, 0.4658)
    assert run["warnings"] == []


def test_residency_printed_as_total_memory():
    run = only_run(stdin=SUMMARY.replace("45 MiB", "8 MB").replace("0 MiB", "0 MB"))
    assert "heap.max" not in run["metrics"] and "8.6" in run["warnings"][0]
    assert metrics(stdin=SUMMARY.replace("MiB", "MB"))["heap.max"] == 45 * MIB


def test_partial_pastes():
    before, after = runs(stdin=lines_with(SUMMARY, "MUT  ", "GC      time") * 2)
    assert before["metrics"] == after["metrics"] == {
        "pause.total": 0.357, "stop.total": 0.357, "gc_cpu.total": 0.266}
    assert "collections" not in metrics(stdin=lines_with(SUMMARY, "Gen  0"))
    assert metrics(stdin=lines_with(SUMMARY, "colls"))["collections"] == 147


def test_tail_of_a_damaged_number_is_not_read():
    run = only_run(stdin=SUMMARY.replace("98,777,192", "98,7x7,192"))
    assert "copied.total" not in run["metrics"] and run["warnings"]


@pytest.mark.parametrize("text", [
    "Total time 1.5s (2.0s elapsed)\n", "512 bytes allocated in 3 blocks\n",
    'print("bytes allocated", n)\n', '[("total_wall_seconds", "3")]\n', "<<ghc: panic :ghc>>\n",
    "moved on (Gen: 1)\n", "data RTSStats = RTSStats { gcs :: Word32 }\n", "# sync 0.5\n",
    "rate(ghc_gcs_total[5m]) > 3\n",
])
def test_lookalikes(text):
    assert "no GC data" in gcplot("report", "-", stdin=text, status=2).stderr


def test_sum_of_phases_is_partial_without_the_exit():
    run = only_run(stdin=SUMMARY[:SUMMARY.index("  EXIT")])
    assert {"cpu", "wall", "gc_share"} <= set(run["partial"])
    assert "cpu" not in only_run(stdin=SUMMARY[:SUMMARY.index("  Total ")])["partial"]


@pytest.mark.parametrize("old, new", [("0.357s", "0.800s"), ("0.357s", "0.100s"),
                                      (" sample", "0 sample")])
def test_pieces_of_two_summaries(old, new):
    run = only_run(stdin=SUMMARY.replace(old, new))
    assert "do not fit" in run["warnings"][0] and "gc_share" in run["partial"]


def test_heap_profiling_is_in_the_table_but_not_in_gc_time():
    text = SUMMARY.replace("0.357s elapsed)", "0.100s elapsed)\nPROF time 0.2s (0.257s elapsed)")
    assert only_run(stdin=text)["warnings"] == []


def test_two_summaries_written_at_once():
    found = runs(stdin="".join(line * 2 for line in SUMMARY.splitlines(True)))
    assert all("do not fit" in run["warnings"][0] for run in found[1:])

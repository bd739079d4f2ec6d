"""Inputs that look sound, and would give a wrong figure if they were taken as they stand."""
import pytest
from harness import SAMPLES, gcplot, metrics, only_run, runs

HEADER = "generation_number,total_objects,collection_time\n"
RECORD = ("gc: collecting generation 0...\n"
          "gc: done, 7 unreachable, 0 uncollectable, 0.0100s elapsed\n")
LOGCAT = ("03-14 09:26:55.455  {0}  {0} I app: Explicit concurrent copying GC freed 1(1KB) "
          "AllocSpace objects, 0(0B) LOS objects, 50% free, 1MB/2MB, paused 1ms total 9ms\n")


def behind(prefix, text):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


@pytest.mark.parametrize("stump", ["4.6", "4.61234567e-0"])
def test_a_row_that_lost_its_exponent_is_not_seconds(stump):
    run = only_run(stdin=HEADER + "0,700,1.3e-05\n0,700,1.25e-05\n" * 10 + f"0,700,{stump}")
    assert run["metrics"]["pause.max"] == 1.3e-05
    assert run["cut_off"]


def test_the_decimal_mark_cannot_turn_into_a_thousands_separator():
    run = only_run(stdin=HEADER.replace(",", ";") + "0;700;0.000221\n2;700;1.234.567\n0;700;0.5\n")
    assert run["metrics"]["pause.total"] == 0.500221
    assert "between thousands" in run["warnings"][0]


def test_sentences_with_thousands_are_not_damaged_rows():
    text = HEADER + "0,700,0.5\n     231,820,472 bytes in all\nrate 1,234,567,890 a second, or so\n"
    assert metrics("--strict", stdin=text)["collections"] == 1


def test_a_clock_of_whole_seconds_cannot_time_a_short_span():
    def at(second):
        return behind(f"Dec 25 11:30:{second} host app[1]: ", RECORD * 3)

    assert not {"wall", "gc_share"} & set(metrics(stdin=at(10) + at(11)))
    assert metrics(stdin=at(10) + at(50))["wall"] == 40.01


def test_a_sum_of_times_rounded_to_zero_is_partial():
    trace = SAMPLES / "ghc/trace-leak-fixed.txt"
    assert "pause.total" not in only_run(trace)["partial"]
    assert "pause.total" in only_run(trace, "--from", "1")["partial"]
    assert "partial" in gcplot(trace, "--from", "1", "--fail-if", "pause.total > 1ms").stderr


@pytest.mark.parametrize("parts", [("utf-8", "utf-16-le"), ("utf-16", "utf-8"),
                                   ("utf-16", "utf-8", "utf-16-le")])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_one_encoding_appended_to_another(parts, end):
    data = b"".join((RECORD * 5).replace("\n", end).encode(encoding) for encoding in parts)
    assert metrics("--strict", stdin=data)["collected.total"] == 35 * len(parts)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_keeps_surrogate_pairs_and_survives_halves(encoding):
    rockets = "".join(f"{'x' * width}\U0001F680 launch\n" for width in range(120, 136))
    text = f"\ufeff{RECORD}{rockets}\udc00 \ud800\n{RECORD}\ud800"
    data = text.encode(encoding, "surrogatepass")
    as_utf8 = text.encode(errors="replace")
    options = ("--format", "json", "--mark", "\U0001F680 launch")
    assert metrics(stdin=data)["collected.total"] == 14
    assert gcplot(*options, stdin=data).stdout == gcplot(*options, stdin=as_utf8).stdout


def test_a_service_may_start_with_a_digit():
    text = behind("2048-api-1  | ", RECORD) + behind("3f2a_web_1  | ", RECORD)
    assert [run["label"] for run in runs(stdin=text)] == ["2048-api-1", "3f2a_web_1"]


def test_threads_and_modules_are_not_services():
    text = "".join(behind(f"2026-12-25 11:30:41,316 {name} | ", RECORD)
                   for name in ("MainThread", "Thread-1", "shop.orders"))
    assert metrics(stdin=text)["collections"] == 3


@pytest.mark.parametrize("prefix", ["logcat.txt:", "12:", "[2025-03-14 09:26:55] [device] "])
def test_logcat_keeps_its_pids_behind_any_prefix(prefix):
    text = behind(prefix, LOGCAT.format(111) + LOGCAT.format(222))
    assert [run["pid"] for run in runs(stdin=text)] == [111, 222]

"""Following files and pipes."""
import os
import time

import pytest
from tui.screen import command

HEADER = "generation_number,collection_time\n"


def append(path, text):
    with open(path, "a") as file:
        file.write(text)


@pytest.fixture
def log(screen):
    path = screen.folder / "gc.csv"
    path.write_text(HEADER + "0,0.001\n" * 3)
    screen.start("-f", "gc.csv")
    screen.expect("LIVE", "3 collections")
    return path


@pytest.fixture
def pipe(screen):
    os.mkfifo(screen.folder / "pipe")
    screen.shell(f"{command()} < pipe; echo status=$?")
    with open(screen.folder / "pipe", "w", buffering=1) as writer:
        screen.expect("Waiting for GC data")
        yield writer


def test_a_half_written_line_waits_for_its_end(screen, log):
    append(log, "1,0.002\n2,0.0")
    screen.expect("4 collections", "5.00 ms")
    append(log, "45\n")
    screen.expect("5 collections", "50.0 ms")
    screen.press("q")
    assert "gcplot:" not in screen.expect("status=0")


def test_a_truncated_file_starts_a_new_run(screen, log):
    log.write_text(HEADER + "2,0.5\n")
    screen.expect("1 collection paused", "500 ms", "run 2 (of 2)")


def test_a_rotated_file_is_followed_by_name(screen, log):
    log.rename(screen.folder / "gc.csv.1")
    log.write_text(HEADER + "1,0.25\n" * 7)
    screen.expect("7 collections", "1.75 s", "run 2 (of 2)")


def test_a_pipe_is_drawn_as_it_arrives_and_stays_open_at_its_end(screen, pipe):
    pipe.write("gc: collecting generation 1...\n"
               "gc: done, 5 unreachable, 0 uncollectable, 0.0120s elapsed\n")
    screen.expect("LIVE", "1 collection paused", "12.0 ms")
    pipe.close()
    screen.expect("input ended")
    screen.press("4")
    screen.expect("1 of 1")
    screen.press("q")
    screen.expect("status=0")


def test_pausing_freezes_the_picture_but_not_the_writer(screen, pipe):
    pipe.write(HEADER + "0,0.001\n" * 2)
    screen.expect("2 collections")
    screen.press("Space")
    screen.expect("PAUSED")
    pipe.write("0,0.001\n" * 100_000)  # far more than a pipe holds
    screen.press("4")
    screen.expect("1 of 2,", "PAUSED")
    screen.press("Space")
    screen.expect("LIVE", "1 of 100,002")


def test_q_works_while_a_pipe_is_silent(screen, pipe):
    screen.press("q")
    assert "no GC data" not in screen.expect("status=0")


def test_a_pipe_that_ends_without_data_says_so(screen, pipe):
    pipe.write("hello\n")
    pipe.close()
    screen.expect("no GC data", "status=2")


def test_q_works_while_a_huge_file_loads(screen):
    with open(screen.folder / "huge", "wb") as file:
        file.truncate(1 << 40)  # sparse: it takes no room, and a long time to read
    screen.start("huge")
    screen.expect("reading: ")
    screen.press("q")
    screen.expect("status=0")


def test_it_sleeps_while_nothing_happens(screen, pipe):
    def wakeups():
        with open(f"/proc/{screen.pid()}/status") as status:
            return [line for line in status if "ctxt_switches" in line or "State" in line]

    def is_asleep(_):
        before = wakeups()
        time.sleep(0.6)
        return wakeups() == before and "sleeping" in before[0]

    pipe.write(HEADER + "0,0.001\n")
    screen.expect("1 collection")
    assert screen.until(is_asleep)


def test_following_into_a_report_ends_with_ctrl_c(screen):
    (screen.folder / "gc.csv").write_text(HEADER + "0,0.001\n" * 2)
    screen.start("report", "-f", "gc.csv")
    screen.expect("reading: ")
    screen.press("C-c")
    screen.expect("2 collections paused")

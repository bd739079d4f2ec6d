"""Keys, the mouse and resizing, on the real program. The views' details are in test_views.c."""
import csv

from harness import SAMPLES

BLACK = SAMPLES / "cpython/black-stdlib.csv"


def longest_rows():
    with open(BLACK) as file:
        pauses = [float(row["collection_time"]) for row in csv.DictReader(file)]
    return sorted(range(1, len(pauses) + 1), key=lambda number: -pauses[number - 1])


def test_one_key_finds_the_worst_pause_and_another_its_neighbours(screen):
    worst, second, *_ = longest_rows()
    screen.start(BLACK)
    screen.expect("[1 Overview]", "24,906 collections", "gen2")
    screen.press("w")
    screen.expect("[2 Timeline]", f"#{worst}  gen2", "11:39:27.463", "pause 468 ms")
    screen.press("Enter")
    screen.expect("Around it", f"{worst - 1}  gen1", f"{worst + 1}  gen0")
    screen.press("Escape")
    screen.expect_gone("Around it")
    screen.press("w")
    screen.expect(f"#{second}  gen2")
    screen.press("q")
    screen.expect("status=0")


def test_special_keys_reach_the_views(screen):
    screen.start(BLACK)
    screen.expect("Overview")
    for key, shown in [("Tab", "[2 Timeline]"), ("Home", "#1  gen0"), ("End", "#24906"),
                       ("BTab", "[1 Overview]"), ("4", "1 of 24,906"), ("Down", "2 of 24,906"),
                       ("j", "3 of 24,906"), ("NPage", "20 of 24,906"), ("PPage", "3 of 24,906"),
                       ("Up", "2 of 24,906"), ("Right", "by gen"), ("?", "worst pause, then")]:
        screen.press(key)
        screen.expect(shown)


def test_a_filter_is_typed_and_corrected(screen):
    screen.start(BLACK)
    screen.expect("Overview")
    screen.type("4/gen2 pause > 100mq")
    screen.press("BSpace", "s", "Enter")
    screen.expect("1 of 136", "gen2 pause > 100ms")


def test_the_mouse_picks_tabs_and_rows_and_zooms(screen):
    screen.start(BLACK)
    screen.mouse(0, screen.expect("Collections").splitlines()[1].index("Collections"), 1)
    screen.expect("[4 Collections]")
    screen.mouse(0, 5, 8)
    screen.expect("5 of 24,906")
    screen.mouse(65, 5, 8)
    screen.expect("8 of 24,906")
    screen.press("2")
    screen.expect("whole run: 24,906")
    screen.mouse(64, 40, 8)
    screen.expect("in view,")


def test_it_follows_the_window_down_to_one_cell_and_back(screen):
    screen.start(BLACK)
    screen.expect("Overview")
    screen.press("2")
    screen.resize(200, 60)
    screen.until(lambda text: any(len(row) == 200 and "└" in row for row in text.splitlines()))
    screen.resize(1, 1)
    screen.press("3", "4", "5", "w")
    screen.resize(80, 24)
    screen.expect("pause 468 ms", "q quit")


def test_a_comparison_opens_on_its_own_view(screen):
    tuning = SAMPLES / "ghc/tuning"
    screen.start("diff", tuning / "A1m-1.txt", tuning / "A64m-1.txt")
    screen.expect("[6 Diff]", "GC time down", "heap.max")
    screen.press("5")
    screen.expect("[5 Runs]", "A1m-1.txt", "A64m-1.txt")
    screen.press("q")
    screen.expect("status=0")

"""CPython's stats CSV, as written and as spreadsheets and pandas leave it."""
import csv
import random

import pytest
from harness import SAMPLES, gcplot, metrics, only_run, runs
from pytest import approx

HEADER = "generation_number,total_objects,collected_cycles,collection_time,timestamp\n"
CLEAN = HEADER + ("0,700,33,0.000061,1798197846.25\n"
                  "1,8120,0,0.0015,1798197847.5\n"
                  "2,1234567,4000,1.25,1798197850.75\n")


def each_line(change, text=CLEAN):
    return "".join(change(number, line) + "\n" for number, line in enumerate(text.splitlines()))


def test_sample_agrees_with_pythons_reading():
    with open(SAMPLES / "cpython/leak.csv") as file:
        rows = list(csv.DictReader(file))
    found = metrics(SAMPLES / "cpython/leak.csv")
    for generation in "012":
        own = [row for row in rows if row["generation_number"] == generation]
        assert found[f"gen{generation}.collections"] == len(own)
        assert found[f"gen{generation}.examined.total"] == sum(int(r["total_objects"]) for r in own)
        assert found[f"gen{generation}.pause.total"] == approx(
            sum(float(row["collection_time"]) for row in own))


SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
DIALECTS = {
    "tabs": CLEAN.replace(",", "\t"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": SEMICOLONS,
    "thousands points": SEMICOLONS.replace("1234567", "1.234.567").replace("8120", "8.120"),
    "thousands commas": CLEAN.replace("1234567", '"1,234,567"').replace("8120", '"8,120"'),
    "thousands spaces": SEMICOLONS.replace("1234567", "1\u202f234\u202f567"),
    "Excel's sep line": "sep=;\n" + SEMICOLONS,
    "quoted": each_line(lambda _, line: '"' + line.replace(",", '","') + '"'),
    "rows in one cell": each_line(lambda _, line: f'"{line}"'),
    "blanks": CLEAN.replace(",", " , "),
    "title": "GC statistics,,,,\nrun 3 of 5,,,,\n,,,,\n" + CLEAN,
    "units": CLEAN.replace(HEADER, HEADER + "-,objects,objects,s,s\n"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,,\n"),
    "other output": CLEAN.replace("\n1,", "\nloaded a, b, c, d, e\n11:31:31,077 INFO ok\n1,"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "respelt header": CLEAN.replace(HEADER, HEADER.replace("_", " ").title()),
    "index column": each_line(lambda number, line: f"{number - 1 if number else ''},{line}"),
    "floats for counts": CLEAN.replace("700", "700.0").replace("8120", "8.12E+03"),
    "exponents": CLEAN.replace("0.000061", "6.1e-05"),
    "reordered": each_line(lambda _, line: ",".join(reversed(line.split(",")))),
    "unknown column": each_line(lambda number, line: line + (',"a, b"' if number else ",note")),
    "sorted by pause": HEADER + "".join(reversed(CLEAN.splitlines(True)[1:])),
    "dates": CLEAN.replace("17981978", "2026-12-25 11:24:"),
    "Markdown": each_line(lambda number, line: f"| {line.replace(',', ' | ')} |"
                          + ("" if number else "\n|---|---|---|---|---|")),
}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_dialect_gives_the_clean_files_figures(dialect):
    run = only_run(stdin=DIALECTS[dialect])
    assert run["metrics"] == metrics(stdin=CLEAN) and not run["warnings"]
    assert run["metrics"]["examined.total"] == 700 + 8120 + 1234567
    assert run["metrics"]["wall"] == 5.75


def test_ambiguous_number_is_named():
    run = only_run(stdin="generation_number;collection_time\n0;1,234\n0;0,5\n")
    assert run["metrics"]["pause.total"] == 0.5 and "thousands separator" in run["warnings"][0]


@pytest.mark.parametrize("row", [
    "0,1,1,12ms,1", "0,1,1,-0.5,1", "0,1,1,NaN,1", "0,1,1,1e300,1", "0,1,1,,1", "64,1,1,0.5,1",
    "0,18446744073709551617,1,0.5,1", "0,1.5,1,0.5,1", "0,1,1", "0,1,1,0,5,1", "a,b,c,d,e"])
def test_damaged_row_costs_only_itself(row):
    lines = CLEAN.splitlines(True)
    run = only_run(stdin="".join([*lines[:2], row + "\n", *lines[2:]]))
    assert run["metrics"] == metrics(stdin=CLEAN) and run["warnings"][0].startswith("stdin:3: ")


def test_empty_count_is_unknown_not_zero():
    run = only_run(stdin=CLEAN.replace("8120", ""))
    assert "gen1.examined.total" not in run["metrics"] and "examined.total" in run["partial"]


def test_timestamp_that_a_spreadsheet_rounded_gives_no_wall():
    run = only_run(stdin=HEADER + "0,1,1,0.5,1.7982E+09\n" * 2 + "0,1,1,0.5,1.7983E+09\n")
    assert run["metrics"]["collections"] == 3 and "wall" not in run["metrics"]


@pytest.mark.parametrize("fragment", ["0,70", "0,700,33,0.000061,17981"])
def test_last_row_cut_short_is_dropped(fragment):
    run = only_run(stdin=HEADER + "0,700,33,0.000061,1798197846.25\n" * 6 + fragment)
    assert run["metrics"]["collections"] == 6 and run["cut_off"]


def test_pids_share_an_execution_and_a_repeated_header_starts_the_next():
    table = "pid,generation_number,collection_time\n7,0,0.5\n8,0,0.25\n7,1,0.5\n"
    assert [(run["pid"], run["execution"], run["metrics"]["pause.total"])
            for run in runs(stdin=table * 2)] == [(7, 0, 1), (8, 0, .25), (7, 1, 1), (8, 1, .25)]


@pytest.mark.parametrize("text, message", [
    (HEADER, "no rows"),
    ("generation_number,total_objects\n0,1\n", "no collection_time column"),
    ("generation_number,collection_time\n0,\n", "expected collection_time"),
    ("generation_number,collection_time,collection_time\n0,1,2\n", "twice")])
def test_refusal_names_its_cause(text, message):
    assert message in gcplot("report", "-", stdin=text, status=2).stderr


def test_rows_below_a_later_bad_header_are_not_lost_silently():
    run = only_run(stdin=CLEAN + "generation_number,total_objects\n0,1\n")
    assert "no collection_time column" in run["warnings"][0]


def odd_number(chance):
    def digits(most):
        return "".join(chance.choices("0123456789", k=chance.randint(0, most)))

    return (digits(chance.choice([2, 2, 11, 21])) + chance.choice(["", "", "." + digits(12)])
            + chance.choice(["", "", "", "", "e-" + digits(2), "E+" + digits(1), "e", "x"]))


@pytest.mark.parametrize("seed", range(4))
def test_short_path_agrees_with_libcsv(seed):
    """A quoted field sends its row through libcsv. Each row is a run, so none hides another."""
    chance = random.Random(seed)
    rows = []
    for pid in range(250):
        fields = ["1", "700", "33", "0.5", "1798197846.25", "12"]
        for column in chance.sample(range(len(fields)), chance.randint(1, 2)):
            fields[column] = odd_number(chance)
        rows += [(pid, "0,1,1,0.25,1,1"), (pid, ",".join(fields))]
    header = "pid," + HEADER.replace("\n", ",unknown\n")
    plain = runs(stdin=header + "".join(f"{pid},{row}\n" for pid, row in rows))
    quoted = runs(stdin=header + "".join(f'"{pid}",{row}\n' for pid, row in rows))
    assert plain == quoted
    assert 50 < sum(run["metrics"]["collections"] == 2 for run in plain) < 250

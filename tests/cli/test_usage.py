"""The command line itself."""
import pytest
from harness import SAMPLES, gcplot, metrics

SAMPLE = SAMPLES / "ghc/machine-9.0.txt"


@pytest.mark.parametrize("args, message", [
    (["--fromat", "json"], "did you mean --format?"),
    (["-x"], "unknown option -x"),
    (["--format", "yaml"], 'found "yaml"'),
    (["--width", "3"], "--width: expected a number from 20"),
    (["--run", "0"], "--run: expected a number from 1"),
    (["--charset", "fancy"], "auto|ascii|blocks|braille"),
    (["--strict=yes"], "--strict takes no value"),
    (["--top"], "--top needs a value"),
    (["--repeat", "3"], "--repeat belongs to gcplot diff or record"),
    (["--input", "jvm"], "see --list-formats"),
    (["--runtime", "ghc"], "--runtime goes with --pattern"),
    (["-o", "report.xyz"], "name one with --format"),
])
def test_wrong_usage_names_the_cause(args, message):
    done = gcplot(SAMPLE, *args, status=2)
    assert message in done.stderr
    assert done.stdout == ""


def test_options_go_before_or_after_the_command_and_the_files():
    expected = gcplot("report", "--format", "json", SAMPLE).stdout
    assert gcplot("--format", "json", "report", SAMPLE).stdout == expected
    assert gcplot(SAMPLE, "--format=json").stdout == expected


def test_two_dashes_end_the_options(tmp_path):
    (tmp_path / "-f").write_bytes(SAMPLE.read_bytes())
    assert "223 collections" in gcplot("--", "-f", cwd=tmp_path).stdout


def test_help_starts_with_examples_and_fits_the_screen():
    lines = gcplot("--help").stdout.splitlines()
    assert "Examples" in lines[:3]
    assert max(map(len, lines)) <= 80
    assert len(lines) <= 66


def test_the_version_is_printed():
    assert gcplot("--version").stdout.startswith("gcplot 0.")


def test_the_metrics_listed_are_those_of_the_json():
    listed = [line.split()[0] for line in gcplot("--list-metrics", SAMPLE).stdout.splitlines()]
    assert listed == list(metrics(SAMPLE))


def test_one_bad_input_costs_the_status_but_not_the_others():
    done = gcplot(SAMPLE, "missing.txt", status=2)
    assert "223 collections" in done.stdout
    assert "missing.txt: cannot open it" in done.stderr


def test_control_bytes_in_a_name_never_reach_the_terminal():
    assert "\x1b" not in gcplot("no\x1b[2Jfile", status=2).stderr


def test_a_program_given_as_a_file_is_sent_to_record():
    assert "looks like a program" in gcplot(stdin=b"\x7fELF\2\1\0\n", status=2).stderr

"""Compressed data gives all that its own program gets from it, and never more."""
import random
import subprocess

import pytest
from harness import gcplot, metrics, only_run

PROGRAMS = {"gzip": ["gzip"], "xz": ["xz", "-0"], "zstd": ["zstd"], "bzip2": ["bzip2", "-1"]}
NOISE = random.Random(1)
ROWS = 40_000
CSV = ("generation_number,collection_time\n" + "".join(
    f"0,1.{NOISE.randrange(10**9):09}\n" for _ in range(ROWS))).encode()

each_program = pytest.mark.parametrize("name", PROGRAMS)


def pack(name, data):
    return subprocess.check_output(PROGRAMS[name], input=data)


@each_program
@pytest.mark.parametrize("share", [0.4, 0.77, 0.99999])
def test_a_cut_loses_no_row_that_the_program_recovers(name, share):
    packed = pack(name, CSV)
    cut = packed[:int(len(packed) * share)]
    recovered = subprocess.run([name, "-dc"], input=cut, capture_output=True).stdout
    run = only_run(stdin=cut)
    count = run["metrics"]["collections"]
    assert 0 < recovered.count(b"\n") - 1 <= count
    assert run["cut_off"] and f"{name} data is cut off" in run["warnings"][0]
    assert run["metrics"] == metrics(stdin=b"".join(CSV.splitlines(True)[:1 + count]))


@pytest.mark.parametrize("name", ["gzip", "xz"])
def test_a_small_file_that_is_cut_still_gives_rows(name):
    assert 50 < metrics(stdin=pack(name, CSV[:1500])[:-100])["collections"] < 105


@each_program
@pytest.mark.parametrize("padding", [b"", bytes(8)], ids=["plain", "padded"])
def test_joined_members_are_one_file(name, padding):
    joined = pack(name, CSV[:99]) + padding + pack(name, b"") + pack(name, CSV[99:]) + padding
    assert metrics("--strict", stdin=joined)["collections"] == ROWS


@each_program
def test_a_cut_just_inside_the_next_member_is_a_cut(name):
    packed = pack(name, CSV)
    assert only_run(stdin=packed + packed[:1])["cut_off"]


@each_program
def test_a_flipped_bit_is_an_error(name):
    packed = bytearray(pack(name, CSV))
    packed[len(packed) // 2] ^= 1
    assert f"{name} data is corrupt" in gcplot("report", "-", stdin=bytes(packed), status=2).stderr


def test_a_window_that_is_too_large_is_not_called_corrupt():
    packed = subprocess.check_output(["zstd", "--long=28"], input=CSV)
    assert "unpack it with zstd" in gcplot("report", "-", stdin=packed, status=2).stderr

"""Whichever allocation fails, the result is the usual one, or an error and no file."""
import bisect
import gzip
import io
import lzma
import platform
import resource
import subprocess
import zipfile

import pytest
from harness import GCPLOT, ROOT, SAMPLES, environment, gcplot, is_instrumented

CSV = b"".join((SAMPLES / "cpython/steady.csv").read_bytes().splitlines(True)[:20])
XML = (SAMPLES / "art/metrics-14.xml").read_bytes()


def zipped(data):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("gc.csv", data)
    return out.getvalue()


CASES = {
    "plain": (CSV, "text"),
    "gzip": (gzip.compress(CSV), "csv"),
    "xz": (lzma.compress(CSV, preset=0), "csv"),
    "XML": (XML[:XML.index(b"</art_runtime_metrics>")] + b"</art_runtime_metrics>\n", "json"),
    "snapshot": ((SAMPLES / "snapshot/tiny.heapsnapshot").read_bytes(), "json"),
}


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    if is_instrumented() or platform.libc_ver()[0] != "glibc":
        pytest.skip("needs a plain build on glibc")
    path = tmp_path_factory.mktemp("shim") / "failing_malloc.so"
    subprocess.run(["gcc", "-shared", "-fPIC", "-o", path,
                    ROOT / "tests/programs/failing_malloc.c"], check=True)
    return str(path)


@pytest.mark.parametrize("case", CASES)
def test_each_allocation_fails_in_turn(case, shim, tmp_path):
    data, output_format = CASES[case]
    output = tmp_path / "report"

    def attempt(number):
        output.unlink(missing_ok=True)
        return gcplot("--format", output_format, "--charset", "ascii", "-o", output, stdin=data,
                      status=None, env={"LD_PRELOAD": shim, "FAIL_AT": str(number), "LC_ALL": "C"})

    count = int(attempt(0).stderr)
    expected = output.read_bytes()
    refusals = 0
    for number in range(1, count + 1):
        done = attempt(number)
        if done.returncode == 0:
            assert (output.read_bytes(), done.stderr) == (expected, ""), number
        else:
            assert (done.returncode, done.stderr) == (2, "gcplot: out of memory\n"), number
            assert not any(tmp_path.iterdir()), number
            refusals += 1
    assert refusals > count / 3


def test_archives_as_memory_runs_short(shim):
    """libarchive does not survive every single failure, so gcplot must run short before it does."""
    data = zipped(CSV)

    def attempt(limit_kib, *args):
        return subprocess.run(
            [GCPLOT, *args], input=data, capture_output=True, env=environment(LC_ALL="C"),
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit_kib * 1024,) * 2))

    def least_kib(*args):
        return bisect.bisect(range(2**20), False, lo=2**12,
                             key=lambda kib: attempt(kib, *args).returncode == 0)

    start_kib, enough_kib = least_kib("--version"), least_kib("--format", "json")
    limits_kib = [*range(start_kib, enough_kib, 1000),
                  *range(enough_kib - 1500, enough_kib + 500, 20)]
    outcomes = [attempt(kib, "--format", "json") for kib in limits_kib]
    assert {(done.returncode, done.stdout, done.stderr) for done in outcomes} == {
        (2, b"", b"gcplot: out of memory\n"),
        (0, gcplot("--format", "json", stdin=data).stdout.encode(), b"")}

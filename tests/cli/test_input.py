"""However a log was packed, encoded or prefixed, it gives the figures of the plain file."""
import bz2
import gzip
import io
import json
import lzma
import random
import tarfile
import zipfile

import pytest
from harness import SAMPLES, gcplot, metrics, only_run, runs

CSV = "".join((SAMPLES / "cpython/steady.csv").read_text().splitlines(True)[:200])
TEXTS = {"csv": CSV, **{name: (SAMPLES / name).read_text() for name in [
    "cpython/debug-3.14.8.log", "cpython/debug-3.7-torn.log", "cpython/pystats-3.13.txt",
    "cpython/stats-3.15-pprint.txt", "cpython/stats-3.13.json", "julia/gc-1.9.log",
    "julia/gc-1.10.log", "julia/gc-1.12.log", "julia/time-1.12.txt"]}}
HEADER = "generation_number,collection_time\n"
JULIA_LINE = "GC: pause 2.00ms. collected 1.000000MB. incr \n"


def zstd(data):
    """A frame of stored blocks, since Python has no zstd before 3.14."""
    blocks = [data[at:at + 1024] for at in range(0, len(data), 1024)]
    return b"\x28\xb5\x2f\xfd\x00\x00" + b"".join(
        (len(block) << 3 | (number == len(blocks))).to_bytes(3, "little") + block
        for number, block in enumerate(blocks, 1))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return out.getvalue()


def tarred(members):
    out = io.BytesIO()
    with tarfile.open(fileobj=out, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return out.getvalue()


PACKERS = {
    "gzip": gzip.compress,
    "gzip in two members": lambda data: gzip.compress(data[:99]) + gzip.compress(data[99:]),
    "xz": lzma.compress,
    "zstd": zstd,
    "bzip2": bz2.compress,
    "zip": lambda data: zipped({"gc.log": data}),
    "stored zip": lambda data: zipped({"gc.log": data}, zipfile.ZIP_STORED),
    "tar": lambda data: tarred({"gc.log": data}),
    "tar.gz": lambda data: gzip.compress(tarred({"gc.log": data})),
    "tar.xz": lambda data: lzma.compress(tarred({"gc.log": data})),
    "nested": lambda data: zipped({"a.tar": tarred({"gc.log.gz": gzip.compress(data)})}),
}


def figures(stdin, leaving_out=()):
    """Runs of @time report their own wall, so theirs is always compared."""
    return [{name: value for name, value in run["metrics"].items()
             if name not in leaving_out or not run["wall_is_span"]} for run in runs(stdin=stdin)]


@pytest.mark.parametrize("packer", PACKERS)
def test_packed_input_from_a_pipe_and_a_file(packer, tmp_path):
    packed = PACKERS[packer](CSV.encode())
    (tmp_path / "no-extension").write_bytes(packed)
    assert metrics(stdin=packed) == metrics(tmp_path / "no-extension") == metrics(stdin=CSV)


def numbered_rows(count):
    """Enough to span many compressed blocks. Every pause is between 1 and 2 s."""
    noise = random.Random(1)
    return (HEADER + "".join(f"0,{noise.randrange(10**8, 2 * 10**8) * 10}e-9\n"
                             for _ in range(count))).encode()


@pytest.mark.parametrize("packer", ["gzip", "xz", "zstd", "zip", "stored zip", "tar", "tar.gz"])
def test_cut_off_archive_keeps_whole_rows_and_says_so(packer):
    packed = PACKERS[packer](numbered_rows(40_000))
    run = only_run(stdin=packed[:len(packed) * 3 // 4])
    assert run["cut_off"] and "cut off" in run["warnings"][0]
    assert 15_000 < run["metrics"]["collections"] < 40_000
    assert 1 <= run["metrics"]["pause.min"] and run["metrics"]["pause.max"] < 2


@pytest.mark.parametrize("packer", PACKERS)
def test_archive_cut_anywhere_is_never_passed_off_as_whole(packer):
    packed = PACKERS[packer](CSV.encode())
    for length in [5, 30, 600, len(packed) // 3]:
        done = gcplot("report", "--format", "json", "-", stdin=packed[:length], status=None)
        assert done.stderr, length


@pytest.mark.parametrize("packer", ["gzip", "xz", "bzip2", "zip", "stored zip", "tar.gz"])
@pytest.mark.parametrize("rows", [300, 40_000])
def test_corrupt_archive_is_an_error(packer, rows):
    packed = bytearray(PACKERS[packer](numbered_rows(rows)))
    packed[len(packed) // 2] ^= 1
    done = gcplot("report", "-", stdin=bytes(packed), status=2)
    assert "corrupt" in done.stderr or "cannot unpack" in done.stderr


def test_checksum_after_the_end_of_a_tar_is_checked():
    packed = bytearray(gzip.compress(tarred({"gc.csv": CSV.encode()}) + bytes(500_000)))
    packed[-6] ^= 1
    assert "corrupt" in gcplot("report", "-", stdin=bytes(packed), status=2).stderr


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_members_are_files_and_those_without_data_are_passed_over(pack):
    done = gcplot("report", "--format", "json", "-", stdin=pack({
        "readme": b"hello\n", "a/gc.csv": CSV.encode(), "empty": b"", "logo.png": bytes(range(256)),
        "größe.log": JULIA_LINE.encode()}))
    found = [(run["source"], run["execution"]) for run in json.loads(done.stdout)["runs"]]
    assert found == [("stdin:a/gc.csv", 0), ("stdin:größe.log", 1)] and not done.stderr


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_archive_cut_inside_a_member_without_data(pack):
    packed = pack({"gc.csv": CSV.encode(), "noise": random.Random(1).randbytes(90_000)})
    assert "files may be missing" in only_run(stdin=packed[:-50_000])["warnings"][0]


def test_endless_nesting_is_refused():
    data = CSV.encode()
    for _ in range(10):
        data = gzip.compress(data)
    assert "layers deep" in gcplot("report", "-", stdin=data, status=2).stderr


SAVED_AS = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16LE without BOM": lambda text: text.encode("utf-16-le"),
    "UTF-16BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "UTF-16 in gzip": lambda text: gzip.compress(text.encode("utf-16")),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR CR LF": lambda text: text.replace("\n", "\r\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "CR and a final LF": lambda text: text.replace("\n", "\r") + "\n",
    "no final newline": lambda text: text.rstrip("\n"),
    "colour": lambda text: "\x1b[1;31m" + text.replace("\n", "\x1b[0m\x1b[K\n\x1b[1;31m"),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0"),
    "invalid bytes": lambda text: b"caf\xe9 \xff\x00\xc3\n" + text.encode(),
    "code fence": lambda text: f"I get this:\n```\n{text}```\nAny idea, anyone?\n",
}


@pytest.mark.parametrize("name", TEXTS)
def test_encodings_and_line_ends_change_no_figure(name):
    expected = figures(TEXTS[name])
    for how, save in SAVED_AS.items():
        assert figures(save(TEXTS[name])) == expected, how


TIME = "2026-03-01T11:30:41.316160081Z"
PREFIXES = {
    "GitHub Actions": "2026-03-01T11:30:41.3161600Z ",
    "gh run view": f"test (3.12)\tRun tests\t{TIME} ",
    "GitLab": f"{TIME} 01E ",
    "Jenkins": "[2026-03-01T11:30:41.316Z] ",
    "time of day": "11:30:41  ",
    "compose": "\x1b[36mweb-1     | \x1b[0m",
    "compose -t": f"web-1  | {TIME} ",
    "BuildKit": "#12 3.456 ",
    "CRI": f"{TIME} stderr F ",
    "kubectl --prefix": "[pod/web-5d4f/app] ",
    "syslog": "Mar  1 11:30:41 host app[4121]: ",
    "syslog without pid": "Mar  1 11:30:41 host app: ",
    "journalctl -o short-iso": "2026-03-01T11:30:41+0100 host app[4121]: ",
    "RFC 5424": f"<14>1 {TIME} host app 4121 - - ",
    "Heroku": "2026-03-01T11:30:41.316160+00:00 app[web.1]: ",
    "Distributed": "      From worker 2:\t",
    "quoted": "> > ",
    "indented": "    ",
}


def docker_json(line):
    entry = {"log": f"\x1b[0m{line}\r\n", "stream": "stderr", "time": TIME}
    return json.dumps(entry, separators=(",", ":")).replace(">", "\\u003e") + "\n"


@pytest.mark.parametrize("name", TEXTS)
def test_prefixes_change_no_figure(name):
    lines = TEXTS[name].splitlines()
    logs = {origin: "".join(f"{prefix}{line}\n" for line in lines)
            for origin, prefix in PREFIXES.items()}
    logs["json-file"] = "".join(map(docker_json, lines))
    from_clock = () if name == "csv" else ("wall", "gc_share")
    expected = figures(TEXTS[name], from_clock)
    for origin, log in logs.items():
        assert figures(log, from_clock) == expected, origin


@pytest.mark.parametrize("first, second, identities", [
    ("web-1 | ", "web-2 | ", [("web-1", None), ("web-2", None)]),
    ("Mar  1 11:30:41 h app[7]: ", "Mar  1 11:30:41 h app[8]: ", [("app", 7), ("app", 8)]),
])
def test_prefixes_tell_processes_apart(first, second, identities):
    found = runs(stdin=first + JULIA_LINE + second + JULIA_LINE + first + JULIA_LINE)
    assert [(run["label"], run["pid"]) for run in found] == identities
    assert [(run["metrics"]["collections"], run["execution"]) for run in found] == [(2, 0), (1, 0)]


@pytest.mark.parametrize("before, after", [
    ("23:59:58 ", "00:00:08 "), ("Dec 31 23:59:58 h a[1]: ", "Jan  1 00:00:08 h a[1]: "),
    ("2026-03-29T01:59:58+01:00 ", "2026-03-29T03:00:08+02:00 ")])
def test_time_goes_on_across_midnight_new_year_and_summer_time(before, after):
    assert metrics(stdin=before + JULIA_LINE + after + JULIA_LINE)["wall"] == pytest.approx(10.002)


def test_several_runtimes_in_one_log():
    names = ["julia/gc-1.12.log", "csv", "cpython/debug-3.14.8.log", "julia/time-1.12.txt"]
    log = "noise\n" * 100_000 + "".join(TEXTS[name] for name in names)
    assert figures(log) == [run for name in names for run in figures(TEXTS[name])]
    assert not any(run["warnings"] for run in runs(stdin=log))


def test_damage_is_counted_and_located_past_lines_that_were_skipped():
    log = "noise\r\n" * 50_000 + HEADER + "0,0.5\n" * 50_000 + "0,12ms\n0,0.5\n0,-1\n"
    done = gcplot("report", "--format", "json", "-", stdin=log)
    assert "stdin:100002: " in done.stderr and '"12ms"' in done.stderr
    assert "first of 2" in done.stderr and done.stderr.count("\n") == 1
    assert json.loads(done.stdout)["runs"][0]["metrics"]["collections"] == 50_001


@pytest.mark.parametrize("length, is_read", [(2**24 - 100, True), (2**24 + 100, False)])
def test_line_limit(length, is_read):
    run = only_run(stdin=JULIA_LINE + "x" * length + JULIA_LINE + JULIA_LINE)
    assert run["metrics"]["collections"] == 2 + is_read
    assert is_read or "stdin:2: this line is longer than 16 MiB" in run["warnings"][0]


@pytest.mark.parametrize("contents, message", [
    (b"", "it is empty"),
    (gzip.compress(b""), "it is empty"),
    (b"\x7fELF\x02\x01\x00\x00" + bytes(600), "binary file"),
    (b"just a log\n", "--pattern"),
    (zipped({"readme": b"hello\n"}), "no GC data"),
    (zipped({"[Content_Types].xml": b"<a/>", "xl/workbook.xml": b"<a/>"}), "as CSV"),
], ids=["empty", "empty gzip", "binary", "text", "zip", "workbook"])
def test_input_without_data(contents, message, tmp_path):
    (tmp_path / "input").write_bytes(contents)
    stderr = gcplot("report", tmp_path / "input", status=2).stderr
    assert stderr.startswith(f"gcplot: {tmp_path}/input: ") and message in stderr


def test_missing_file_and_folder(tmp_path):
    assert "No such file" in gcplot("report", tmp_path / "absent", status=2).stderr
    assert "is a directory" in gcplot("report", tmp_path, status=2).stderr


def test_strict_makes_damage_an_error():
    stderr = gcplot("report", "--strict", "-", stdin=HEADER + "0,1\n0,x\n", status=2).stderr
    assert "stdin:3: " in stderr


def test_named_format_is_the_only_one_read():
    log = JULIA_LINE + "Elapsed: 0.123456 seconds\n"
    assert metrics("--input", "julia-time", stdin=log)["wall"] == 0.123456

"""What each fuzz target starts from: small pieces of the samples, and a dictionary."""
import bz2
import gzip
import io
import json
import lzma
import re
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "samples"
PIECE_BYTES = 1500
WHOLE_BYTES = 5000
NUMBERS = ["-1", "0", "0.0", "1e308", "1e-320", "nan", "inf", "63", "64", "2147483648",
           "4294967295", "4294967296", "9223372036854775807", "18446744073709551615", "9223372036"]
PREFIXES = [b"2026-03-01T11:30:41.316Z ", b"web-1  | ", b"Mar  1 11:30:41 host app[41]: ",
            b"2026-03-01T11:30:41Z stderr F ", b"\x1b[1m#12 3.456 ", b"      From worker 2:\t"]


def pieces(*folders):
    for path in sorted(path for folder in folders for path in (SAMPLES / folder).iterdir()):
        if path.is_file() and path.suffix not in (".md", ".gz"):
            data = path.read_bytes()
            if len(data) <= WHOLE_BYTES or path.suffix == ".eventlog":
                yield data[:WHOLE_BYTES]
            else:
                yield data[:PIECE_BYTES]
                yield data[:PIECE_BYTES // 4] + data[-PIECE_BYTES:]


def wrapped(data):
    yield from (pack(data) for pack in (gzip.compress, bz2.compress, lzma.compress))
    yield data.decode().encode("utf-16")
    lines = data.splitlines(keepends=True)
    yield from (b"".join(prefix + line for line in lines) for prefix in PREFIXES)
    yield "".join(json.dumps({"log": line.decode(), "time": "2026-03-01T11:30:41Z"}) + "\n"
                  for line in lines).encode()
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr("gc.log", data)
    with tarfile.open(fileobj=tarred, mode="w") as archive:
        member = tarfile.TarInfo("gc.log")
        member.size = len(data)
        archive.addfile(member, io.BytesIO(data))
    yield from (zipped.getvalue(), tarred.getvalue()[:2048])


def input_seeds():
    yield from (data[:PIECE_BYTES] for data in pieces("cpython", "ghc", "art", "julia"))
    for name in ("julia/gc-1.10.log", "cpython/debug-3.14.8.log", "art/threadtime.log"):
        yield from wrapped((SAMPLES / name).read_bytes()[:600])


def julia_seeds():
    yield from pieces("julia", "snapshot")
    yield b"\n--next--\n".join((SAMPLES / f"snapshot/tiny-stream.{part}").read_bytes()
                               for part in ("metadata.json", "nodes", "edges", "strings"))


def gcplot_seeds():
    yield from pieces("gcplot")
    report = json.loads((SAMPLES / "baseline/ghc-A1m.json").read_text())
    yield json.dumps({**report, "runs": report["runs"][:2]}, separators=(",", ":")).encode()
    yield (b'{"schema":1,"runs":[{"runtime":"julia","metrics":{"snapshot.size":9},"partial":[],'
           b'"group_by":"base","groups_complete":true,"findings":[{"id":"a","message":"b"}],'
           b'"groups":[{"name":"A","count":1,"shallow":8,"retained":9}]}]}')
    for pattern in (b"GC gen{generation} {pause:ms}ms collected={collected}", b"{time} {*} {live}"):
        yield b"--pattern=" + pattern + b"\n" + next(pieces("custom"))[:600]


# For each target: its seeds, and the sources whose strings make its dictionary.
TARGETS = {
    "input": (input_seeds, ["parsers/input/*.c", "src/base/clock.c"]),
    "cpython": (lambda: pieces("cpython"), ["parsers/cpython/*.c"]),
    "ghc": (lambda: pieces("ghc"), ["parsers/ghc/*.c"]),
    "art": (lambda: pieces("art"), ["parsers/art/*.c", "parsers/input/logcat.c"]),
    "julia": (julia_seeds, ["parsers/julia/*.c", "parsers/snapshot/*.c"]),
    "gcplot": (gcplot_seeds, ["parsers/gcplot/*.c", "parsers/baseline/*.c", "parsers/custom/*.c",
                              "src/model/*.c"]),
    "json": (lambda: [b'{"a":[1,22,333,4],"b":{"c":"\\ud83d\\ude00\\n"},"d":null}',
                      b'[true,false,-1.5e3,"",[[]],{}]'], ["parsers/input/json.c"]),
    "budget": (lambda: [b"pause.max > 10ms\n1\n2", b"gen2.collections<=3\n0.5s\n",
                        b"full.freed.total >= +10%\n09:26:55\n09:27:00", b"gc_share < 15%"],
               ["src/analysis/budget/rule.c", "src/base/units.c", "src/model/*.c"]),
}


def dictionary(patterns):
    """In libFuzzer's syntax."""
    words = set(NUMBERS)
    for path in (path for pattern in patterns for path in ROOT.glob(pattern)):
        code = re.sub(r"#include.*", "", path.read_text())
        words.update(re.findall(r'"([ !#$&-\[\]-~]{2,40})"', code))
    return "".join(f'"{word}"\n' for word in sorted(words))

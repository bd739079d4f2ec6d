"""Where a report goes: whole or not at all, and never over an input."""
import os
import resource
import shutil
import subprocess

import pytest

from exports import export
from harness import GCPLOT, SAMPLES, environment, gcplot

SAMPLE = SAMPLES / "cpython/threshold-after.csv"
EXTENSIONS = {"txt": "text", "md": "markdown", "json": "json", "csv": "csv", "prom": "prometheus",
              "svg": "svg", "html": "html", "HTM": "html"}


def run(*args, file_bytes=None, **streams):
    """With the caller's own streams, and a limit on files that stands in for a full disk."""
    def limit():
        if file_bytes:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))

    # The limit would cut a coverage build's counts short, and spoil them for every other test.
    no_counts = {"GCOV_PREFIX": "/dev/null", "GCOV_ERROR_FILE": "/dev/null"} if file_bytes else {}
    return subprocess.run([GCPLOT, *args], stderr=subprocess.PIPE, text=True,
                          env=environment(**no_counts), preexec_fn=limit, timeout=120, **streams)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_the_extension_chooses_the_format(tmp_path, extension):
    path = tmp_path / f"report.{extension}"
    assert gcplot(SAMPLE, "-o", path).stdout == ""
    assert path.read_text() == export(EXTENSIONS[extension], SAMPLE)
    assert os.listdir(tmp_path) == [path.name]


def test_an_unknown_extension_needs_a_format(tmp_path):
    path = tmp_path / "report.png"
    assert "--format" in gcplot(SAMPLE, "-o", path, status=2).stderr and not path.exists()
    gcplot(SAMPLE, "-o", path, "--format", "svg")
    assert path.read_text().startswith("<?xml")


def test_an_input_is_never_overwritten(tmp_path):
    for folder in ("base", "new"):
        (tmp_path / folder).mkdir()
        shutil.copyfile(SAMPLE, tmp_path / folder / "run.txt")
    path = tmp_path / "new/run.txt"
    (tmp_path / "soft.txt").symlink_to(path)
    os.link(path, tmp_path / "hard.txt")
    for output in (path, "base/../new/run.txt", "soft.txt", "hard.txt"):
        for args in ([path], ["diff", SAMPLE, path], ["diff", "base", "new"]):
            assert "is an input" in gcplot(*args, "-o", output, cwd=tmp_path, status=2).stderr
    with path.open() as stdin:
        assert run("-o", path, stdin=stdin).returncode == 2
    assert path.read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_a_full_disk_leaves_the_old_file_and_no_other(tmp_path, extension):
    old = tmp_path / f"old.{extension}"
    old.write_text("old")
    for path in (old, tmp_path / f"new.{extension}"):
        done = run(SAMPLE, "-o", path, file_bytes=512)
        assert done.returncode == 2 and "cannot write" in done.stderr
    assert os.listdir(tmp_path) == [old.name] and old.read_text() == "old"


def test_a_full_disk_leaves_a_redirected_file_as_it_was(tmp_path):
    summary = tmp_path / "summary.md"
    summary.write_text("earlier steps\n")
    with summary.open("a") as stdout:
        assert run(SAMPLE, "--format", "markdown", stdout=stdout, file_bytes=512).returncode == 2
    assert summary.read_text() == "earlier steps\n"


def test_a_full_device_is_an_error_that_beats_a_broken_budget():
    with open("/dev/full", "w") as full:
        done = run(SAMPLE, "--fail-if", "collections > 0", stdout=full)
    assert done.returncode == 2 and "No space left" in done.stderr
    assert "No space left" in gcplot(SAMPLE, "--format", "html", "-o", "/dev/full", status=2).stderr


def test_a_closed_pipe_is_a_status_and_not_a_signal():
    reader, writer = os.pipe()
    os.close(reader)
    done = run(SAMPLE, "--format", "svg", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (2, "")


def test_a_missing_folder_is_an_error(tmp_path):
    assert "No such file" in gcplot(SAMPLE, "-o", tmp_path / "none/a.md", status=2).stderr


def test_links_and_modes_survive(tmp_path):
    link, target = tmp_path / "latest.md", tmp_path / ("a" * 252 + ".md")
    link.symlink_to(target.name)
    gcplot(SAMPLE, "-o", link)
    target.chmod(0o640)
    gcplot(SAMPLE, "-o", link)
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o640
    assert target.read_text() == export("markdown", SAMPLE)

"""A locale with a decimal comma changes nothing that is read or written."""
import subprocess

import pytest
from harness import SAMPLES, environment, gcplot


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locale")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    env = {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=environment(**env)) == b",\n"
    return env


def test_reports_are_the_same(german):
    inputs = [SAMPLES / name for name in ("cpython/fork-two-pids.csv", "ghc/trace-wide.txt",
                                          "art/threadtime.log", "julia/gc-1.12.log")]
    for name in ("text", "markdown", "json", "csv", "prometheus", "svg", "html"):
        args = ("--format", name, "--fail-if", "pause.max > 0.5ms", *inputs)
        usual, found = gcplot(*args, status=1), gcplot(*args, status=1, env=german)
        assert (found.stdout, found.stderr) == (usual.stdout, usual.stderr), name

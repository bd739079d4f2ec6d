"""Runs each program of C unit tests."""
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT, environment


@pytest.mark.parametrize("name", sorted(path.stem for path in Path(__file__).parent.glob("*.c")))
def test_program_passes(name):
    done = subprocess.run([BUILD / "unit" / name], capture_output=True, env=environment(),
                          cwd=ROOT, timeout=120)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")

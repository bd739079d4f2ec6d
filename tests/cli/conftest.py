"""Fixtures of the tests that run real programs."""
import fcntl
import os
import subprocess

import pytest
from harness import ROOT


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """Compiles each program once, and links each variant once, for all of pytest's workers."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if os.environ.get("PYTEST_XDIST_WORKER") else folder

    def link(*flags, name="Churn"):
        program = folder / f"{name}{''.join(flags)}"
        with open(folder / "ghc.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not program.exists():
                subprocess.run(["ghc", "-v0", "-outputdir", folder / f"{name}-objects", *flags,
                                ROOT / f"tests/programs/{name}.hs", "-o", program], check=True)
        return program
    return link

import shutil
import tempfile
from pathlib import Path

import pytest
from tui.screen import Screen


@pytest.fixture
def screen():
    # Not tmp_path: a socket's path has to be short.
    folder = Path(tempfile.mkdtemp(prefix="gcplot-"))
    pane = Screen(folder)
    yield pane
    pane.close()
    shutil.rmtree(folder)

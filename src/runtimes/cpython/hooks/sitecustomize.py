"""Loaded by every Python that finds this folder on PYTHONPATH, so it must parse as Python 2 too."""
import os
import sys


def _start():
    # type: () -> None
    folder = os.path.dirname(os.path.abspath(__file__))
    try:
        if sys.version_info >= (3, 6):
            import gcplot_hook
            gcplot_hook.install(folder)
    except Exception:  # the program runs whether or not it can be recorded
        pass
    sys.modules.pop("gcplot_hook", None)  # an enclosing recording has its own
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != folder]

    # This file hides any other sitecustomize, which must still run.
    this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as error:
        if getattr(error, "name", "sitecustomize") != "sitecustomize":
            raise
    finally:
        sys.modules.setdefault("sitecustomize", this)


_start()
del _start  # or it and this module would be left as a cycle

"""Hooks for the whole suite."""
import os

import pytest


def pytest_collection_modifyitems(items):
    if not os.environ.get("GCPLOT_SLOW"):
        for item in items:
            if item.get_closest_marker("slow"):
                item.add_marker(pytest.mark.skip(reason="./dev test-wide runs it"))


def pytest_unconfigure(config):
    """Ends the output with the plain count that CI looks for."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        def count(*outcomes):
            return sum(len(reporter.stats.get(outcome, [])) for outcome in outcomes)

        print(f"{count('passed')} passed, {count('failed', 'error')} failed")

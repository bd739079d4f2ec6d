"""--format prometheus."""
import contextlib
import functools
import http.server
import json
import socket
import subprocess
import threading
import time
import urllib.parse
import urllib.request

import pytest

from exports import cpython_csv, export, promtool_complaints, select, series
from harness import SAMPLES, gcplot

LIMITS_NS = [int(step * 10 ** power) for power in range(3, 11) for step in (1, 2.5, 5)]
MIXED = [SAMPLES / name for name in (
    "cpython/fork-two-pids.csv", "cpython/stats-3.13.json", "ghc/oneline-runs.txt",
    "ghc/trace-leak.txt", "ghc/nonmoving.eventlog", "ghc/rtsstats-new-fields.txt",
    "ghc/machine-9.0.txt", "ghc/machine-9.0.txt", "art/leak-to-oom-studio.log",
    "art/metrics-14.xml", "art/shutdown-dump-11.log", "julia/mixed-1.12.log",
    "snapshot/tiny.heapsnapshot")]


def scrape(*args, **options):
    return series(export("prometheus", *args, **options))


def test_many_runs_pass_promtool_and_keep_their_series_apart():
    exposition = export("prometheus", *MIXED)
    assert promtool_complaints(exposition) is None
    keys = [(name, *sorted(labels.items())) for name, labels, _ in series(exposition)]
    assert len(keys) == len(set(keys))
    assert all({"source", "runtime", "run"} <= labels.keys() for _, labels, _ in series(exposition))


def test_buckets_are_exact_at_their_limits():
    pauses_ns = [0, 10 ** 12] + [limit + more for limit in LIMITS_NS for more in (0, 1)]
    found = scrape("-", stdin=cpython_csv((1, pause / 1e9) for pause in pauses_ns))
    buckets = {float(labels["le"]): value for name, labels, value in found
               if name == "gcplot_pause_seconds_bucket" and labels["generation"] == "gen1"}
    assert buckets == {limit / 1e9: sum(pause <= limit for pause in pauses_ns)
                       for limit in LIMITS_NS + [float("inf")]}
    assert select(found, "gcplot_pause_seconds_count", generation="gen0") == [0]


def test_no_sum_counts_a_collection_twice():
    found = scrape("-", stdin=cpython_csv([(0, 0.001), (0, 0.002), (1, 0.004), (2, 0.008)]))
    for name in ("run_collections_total", "generation_collections_total", "pause_seconds_count"):
        assert sum(select(found, f"gcplot_{name}")) == 4
    for name in ("run_pause_seconds_total", "generation_pause_seconds_total", "pause_seconds_sum"):
        assert sum(select(found, f"gcplot_{name}")) == pytest.approx(0.015)


def test_collections_without_a_generation_are_counted():
    found = scrape("--pattern", "gc {pause:ms}ms", "-", stdin="gc 1ms\ngc 3ms\n")
    assert select(found, "gcplot_pause_seconds_count") == [2]
    assert select(found, "gcplot_pause_seconds_sum", generation="unknown") == [0.004]


def test_a_sample_never_shares_a_name_with_complete_figures():
    sample = SAMPLES / "art/leak-to-oom-studio.log"
    logged = sample.read_text().count(" GC freed ")
    found = scrape(sample)
    assert select(found, "gcplot_partial_run_collections_total") == [logged]
    assert sum(select(found, "gcplot_partial_pause_seconds_count")) == logged
    assert all(name.startswith("gcplot_partial_") for name, _, _ in found
               if "pause" in name or "collections" in name)


def test_totals_give_what_they_have_and_no_histogram():
    sample = SAMPLES / "ghc/machine-9.0.txt"
    assert '("num_GCs", "223")' in sample.read_text()
    assert '("bytes allocated", "231820472")' in sample.read_text()
    found = scrape(sample)
    assert select(found, "gcplot_run_collections_total", runtime="ghc") == [223]
    assert select(found, "gcplot_run_allocated_bytes_total") == [231820472]
    assert not any(name.endswith("_bucket") or "examined" in name for name, _, _ in found)


def test_rounded_pauses_say_so():
    found = scrape(SAMPLES / "ghc/trace-leak.txt")
    assert select(found, "gcplot_run_resolution_seconds") == [0.001]


def test_a_comparison_is_refused():
    done = gcplot("diff", "--format", "prometheus", *MIXED[6:8], status=2)
    assert "prometheus" in done.stderr and not done.stdout


@contextlib.contextmanager
def serving(folder):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextlib.contextmanager
def prometheus(folder, target, files):
    """Yields a function that asks a query, once every file has been scraped."""
    (folder / "config.yml").write_text(json.dumps({
        "global": {"scrape_interval": "1s"},
        "scrape_configs": [{"job_name": name, "metrics_path": f"/{name}",
                            "static_configs": [{"targets": [target]}]} for name in files]}))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(query):
        url = f"http://{address}/api/v1/query?{urllib.parse.urlencode({'query': query})}"
        with without_proxy.open(url, timeout=10) as answer:
            return [float(each["value"][1]) for each in json.load(answer)["data"]["result"]]

    server = subprocess.Popen(["prometheus", f"--config.file={folder}/config.yml",
                               f"--storage.tsdb.path={folder}/data",
                               f"--web.listen-address={address}"])
    try:
        deadline = time.monotonic() + 90
        while True:
            assert server.poll() is None and time.monotonic() < deadline
            with contextlib.suppress(OSError):
                if ask("sum(up)") == [len(files)]:
                    break
            time.sleep(0.2)
        yield ask
    finally:
        server.terminate()
        server.wait()


@pytest.mark.slow
def test_a_real_prometheus_adds_hosts_up(tmp_path):
    hosts = {"a.prom": [[(0, 0.0002)] * 50, [(0, 0.0002)] * 30 + [(2, 0.2)] * 2],
             "b.prom": [[(1, 0.004)] * 10 + [(2, 0.2)] * 8]}
    for name, host_runs in hosts.items():
        gcplot("-o", tmp_path / name, "-", stdin="".join(map(cpython_csv, host_runs)))
    gcplot("-o", tmp_path / "sample.prom", SAMPLES / "art/leak-to-oom-studio.log")
    with serving(tmp_path) as target, prometheus(tmp_path, target, [*hosts, "sample.prom"]) as ask:
        paused = [pytest.approx(80 * 0.0002 + 10 * 0.004 + 10 * 0.2)]
        assert ask("count(gcplot_run_collections_total)") == [3]
        assert ask("sum(gcplot_run_collections_total)") == [100]
        assert ask("sum(gcplot_run_pause_seconds_total)") == paused
        assert ask("sum(gcplot_pause_seconds_sum)") == paused
        # The 95th of 100 pauses is half-way through the ten between 0.1 and 0.25 s.
        assert ask("histogram_quantile(0.95, sum by (le) (gcplot_pause_seconds_bucket))") == [
            pytest.approx(0.175)]

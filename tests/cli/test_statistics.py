"""The figures of random collections equal a calculation in exact fractions."""
import math
import random
from fractions import Fraction

import pytest
from harness import metrics
from made_up import EPOCH, stats_csv

NS = 10**9
RANKS = {"p50": "0.5", "p90": "0.9", "p99": "0.99", "p999": "0.999"}


def seconds(ns):
    return f"{ns // NS}.{ns % NS:09}"


def statistics(name, values):
    values = sorted(values)
    figures = {"total": sum(values), "mean": Fraction(sum(values), len(values)),
               "min": values[0], "max": values[-1]}
    for key, share in RANKS.items():
        figures[key] = values[math.ceil(Fraction(share) * len(values)) - 1]
    return {f"{name}.{key}": value for key, value in figures.items()}


@pytest.mark.parametrize("count", [2, 3, 10, 100, 511, 513, 1000, 1001, 20_000])
def test_figures_of_random_collections(count):
    chance = random.Random(count)
    rows, now_ns = [], EPOCH * NS
    for _ in range(count):
        pause_ns = chance.choice([1000, chance.randrange(1, 2 ** chance.randrange(1, 36))])
        examined = chance.randrange(1, 2 ** chance.randrange(1, 36))
        rows.append((chance.choice([0, 0, 0, 1, 2]), pause_ns, now_ns, examined))
        now_ns += pause_ns + chance.randrange(NS)
    wall_ns = rows[-1][2] + rows[-1][1] - rows[0][2]
    expected = {"wall": Fraction(wall_ns, NS),
                "gc_share": Fraction(sum(row[1] for row in rows), wall_ns)}
    for prefix, wanted in {"": (0, 1, 2), "gen0.": (0,), "gen1.": (1,), "gen2.": (2,)}.items():
        chosen = [row for row in rows if row[0] in wanted]
        expected[prefix + "collections"] = len(chosen)
        if chosen:
            expected |= statistics(prefix + "pause", [Fraction(row[1], NS) for row in chosen])
            expected |= statistics(prefix + "examined", [row[3] for row in chosen])

    found = metrics(stdin=stats_csv(
        [(generation, seconds(pause_ns), seconds(start_ns), examined)
         for generation, pause_ns, start_ns, examined in rows], "timestamp", "total_objects"))
    assert {name: found[name] for name in expected} == pytest.approx(
        {name: float(value) for name, value in expected.items()}, rel=1e-12, abs=0)

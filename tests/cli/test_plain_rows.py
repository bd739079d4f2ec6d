"""Rows of bare numbers are read in batches beside libcsv. Quoting every field forces libcsv."""
import random

import pytest
from harness import gcplot, metrics

HEADER = ["generation_number", "total_objects", "other", "collection_time", "timestamp", "pid"]
ODD_FIELDS = ["", "0", "007", "64", "4294967294", "4294967295", "12345678", "123456789", "1.",
              "1.5", ".5", "1e-05", "6.7E-5", "1e3", "0.00011947400000167363", "1" + "0" * 18,
              "9" * 19, "18446744073709551617", "-1", "1x", "NA", "1:", "/1", "é"]


def random_rows(rng, odd_share):
    for number in range(1500):
        row = [str(rng.randrange(3)), str(rng.randrange(10 ** rng.randrange(1, 10))), "1.5",
               f"{rng.expovariate(2):.{rng.randrange(1, 10)}f}", f"{1798198760 + number / 7:.6f}",
               str(100 + (rng.random() < 0.05))]
        if rng.random() < odd_share:
            row[rng.randrange(len(row))] = rng.choice(ODD_FIELDS)
        yield row


@pytest.mark.parametrize("seed, odd_share", enumerate([0, 0.005, 0.05, 0.3, 0.3, 1]))
def test_batches_agree_with_libcsv(seed, odd_share):
    rng = random.Random(seed)
    order = rng.sample(range(len(HEADER)), len(HEADER))
    rows = [HEADER, *random_rows(rng, odd_share)]

    def exported(quote):
        text = "".join(",".join(quote + row[i] + quote for i in order) + "\n" for row in rows)
        done = gcplot("--format", "csv", "-", stdin=text)
        return done.stdout.splitlines(), done.stderr

    assert exported("") == exported('"')
    assert len(exported("")[0]) > 500


def test_many_rows_are_summarised_exactly():
    rng = random.Random(1)
    rows = [(rng.randrange(3), rng.randrange(1, 5000), rng.randrange(10**9)) for _ in range(30000)]
    found = metrics(stdin="generation_number,total_objects,collection_time\n" +
                    "".join(f"{gen},{objects},0.{ns:09}\n" for gen, objects, ns in rows))
    costs = sorted(ns / objects / 1e9 for _, objects, ns in rows)
    assert found["object_cost.p99"] == pytest.approx(costs[29699], rel=1e-12)
    assert found["pause.p50"] == sorted(ns for _, _, ns in rows)[14999] / 1e9
    assert found["gen1.examined.total"] == sum(objects for gen, objects, _ in rows if gen == 1)

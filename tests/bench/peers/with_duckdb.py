"""Count, sum, median and 99th percentile of the pauses of each generation."""
import sys

import duckdb

QUERY = """
    SELECT generation_number, count(*), sum(collection_time),
           quantile_disc(collection_time, [0.5, 0.99])
    FROM read_csv(?) GROUP BY generation_number
"""
duckdb.execute("SET enable_progress_bar = false")
for generation, count, total, ranks in duckdb.execute(QUERY, [sys.argv[1]]).fetchall():
    for name, value in zip(["collections", "pause.total", "pause.p50", "pause.p99"],
                           [count, total, *ranks]):
        print(f"gen{generation}.{name}", value)

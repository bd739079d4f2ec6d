"""Count, sum, median and 99th percentile of the pauses of each generation."""
import sys

import polars

pause = polars.col("collection_time")
table = polars.scan_csv(sys.argv[1]).group_by("generation_number").agg(
    polars.len(), pause.sum().alias("total"),
    pause.quantile(0.5, "equiprobable").alias("p50"),
    pause.quantile(0.99, "equiprobable").alias("p99")).collect()
for generation, *values in table.rows():
    for name, value in zip(["collections", "pause.total", "pause.p50", "pause.p99"], values):
        print(f"gen{generation}.{name}", value)

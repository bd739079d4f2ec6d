"""Calls gc.collect() after every job."""
import gc

table = [[key] for key in range(200_000)]
for job in range(60):
    rows = [[number] for number in range(5_000)]
    gc.collect()

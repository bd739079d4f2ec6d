"""Runs steadily in batches, and then starts to keep a part of each."""
kept = []
for batch in range(32):
    rows = [[number] for number in range(100_000)]
    if batch >= 18:
        kept += rows[:30_000]

"""Loads a table, and then only reads it."""
table = {key: {"id": key, "tags": [key]} for key in range(1_000_000)}
total = 0
for request in range(25_000_000):
    total += table[request % 1_000_000]["id"]

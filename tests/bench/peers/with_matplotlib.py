"""Four panels of violins, one for each generation, as SVG."""
import io
import sys

import numpy
import pandas
from matplotlib.figure import Figure

table = pandas.read_csv(sys.argv[1])
table["object_cost"] = table.collection_time / table.total_objects
generations = table.groupby("generation_number")
figure = Figure(figsize=(12, 8))
for axes, column in zip(figure.subplots(2, 2).flat,
                        ["collection_time", "total_objects", "collected_cycles", "object_cost"]):
    scale = numpy.log1p if table[column].dtype.kind == "i" else numpy.log10
    axes.violinplot([scale(rows[column]) for _, rows in generations], showmedians=True)
    axes.set_title(column)
figure.savefig(io.BytesIO(), format="svg")
for generation, rows in generations:
    print(f"gen{generation}.collections", len(rows))
    print(f"gen{generation}.pause.total", rows.collection_time.sum())

"""Times GetDist on the benchmark's chains, and prints the seconds as JSON.

    python getdist_peer.py LARGE_ROOT LARGE_PARAMETERS [PLANCK_ROOT PLANCK_PARAMETERS]
"""

import json
import sys
import tempfile
import time

import getdist
import matplotlib
from getdist import plots

matplotlib.use("Agg")
getdist.chains.print_load_details = False


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def load(root):
    return getdist.loadMCSamples(root, no_cache=True)


def triangle(samples, names):
    plotter = plots.get_subplot_plotter()
    plotter.triangle_plot([samples], names.split(","), filled=True)
    with tempfile.TemporaryDirectory() as folder:
        plotter.export(f"{folder}/triangle.svg")


seconds = {"version": getdist.__version__}
samples, seconds["load"] = timed(lambda: load(sys.argv[1]))
fresh = samples.copy()
_, seconds["statistics"] = timed(samples.getMargeStats)
_, seconds["triangle"] = timed(lambda: triangle(fresh, sys.argv[2]))
if len(sys.argv) > 3:
    planck = load(sys.argv[3])
    _, seconds["planck"] = timed(lambda: triangle(planck, sys.argv[4]))
print(json.dumps(seconds))

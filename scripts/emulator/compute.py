"""Runs CAMB on a Sobol design and stores one file a node, so that an interrupted run resumes.

    python compute.py MODEL FOLDER
"""

import itertools
import sys
from pathlib import Path

import numpy as np
from scipy.stats import qmc

from models import MODELS


def design(model):
    lower, upper = np.array(list(model.box.values())[: model.slow_inputs]).T
    points = qmc.scale(qmc.Sobol(model.slow_inputs, seed=1).random_base2(14), lower, upper)
    return itertools.islice(filter(model.covers, points), model.nodes)


def main(name, folder):
    model = MODELS[name]
    Path(folder).mkdir(parents=True, exist_ok=True)
    for index, slow in enumerate(design(model)):
        path = Path(folder) / f"{name}_{index:04}.npz"
        if not path.exists():
            inputs, spectra, derived = zip(*model.run(slow, np.random.default_rng(index)))
            np.savez(path, inputs=inputs, spectra=spectra, derived=derived)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Fits an emulator to the CAMB runs of compute.py, and reports its errors on nodes that were held out.

    python fit.py MODEL FOLDER OUTPUT
"""

import json
import struct
import sys
from pathlib import Path

import numpy as np

from models import MODELS

HELD_OUT = 40


def multipole_nodes(lmax):
    """Every multipole where spectra change fastest, then steps that resolve the acoustic peaks."""
    return np.unique(np.r_[2:30, 30:60:2, 60:120:5, 120:lmax:15, lmax])


def choose_terms(scaled, targets, count):
    """Grows a polynomial greedily: of the terms one power above those chosen, the next is the one that explains most."""
    weights = closeness(scaled)
    angles = np.arccos(np.clip(scaled, -1, 1))
    size = scaled.shape[1]
    terms, basis, candidates = [], np.empty((len(scaled), 0)), {(0,) * size: weights.copy()}
    residuals = targets * weights[:, None]
    while len(terms) < count:
        columns = np.array(list(candidates.values()))
        gains = np.sum((columns @ residuals) ** 2, axis=1) / np.sum(columns**2, axis=1)
        term = list(candidates)[gains.argmax()]
        direction = candidates.pop(term)
        direction /= np.linalg.norm(direction)
        terms.append(term)
        basis = np.c_[basis, direction]
        residuals -= np.outer(direction, direction @ residuals)
        for column in candidates.values():
            column -= direction * (direction @ column)
        for step in np.eye(size, dtype=int):
            raised = term + step
            if all(tuple(raised - back) in terms for back in np.eye(size, dtype=int) if raised @ back):
                # Chebyshev polynomials span the same space as the powers, and are better conditioned.
                column = weights * np.prod(np.cos(raised * angles), axis=1)
                candidates[tuple(raised)] = column - basis @ (basis.T @ column)
    return np.array(sorted(terms, key=sum))


def closeness(scaled):
    """Weights that favour the middle of the box, where posteriors lie, over its corners."""
    return np.exp(-0.3 * np.sum(scaled**2, axis=1))


def features(scaled, terms):
    return np.prod(scaled[:, None, :] ** terms[None], axis=2)


def cosmic_variance(spectra, ells):
    """The deviation of each D_l on the full sky."""
    if spectra.shape[-2] > 1:
        tt, te, ee, bb = np.moveaxis(spectra, -2, 0)
        spectra = np.stack([tt, np.sqrt((tt * ee + te**2) / 2), ee, bb], axis=-2)
    return spectra * np.sqrt(2 / (2 * ells + 1))


def load(model, paths, nodes):
    runs = [np.load(path) for path in paths]
    lower, upper = np.array(list(model.box.values())).T
    scaled = (2 * np.concatenate([run["inputs"] for run in runs]) - lower - upper) / (upper - lower)
    spectra = np.concatenate([run["spectra"][..., nodes - 2] for run in runs])
    return scaled, spectra, np.concatenate([run["derived"] for run in runs])


def solve(design, targets, weights):
    return np.linalg.lstsq(design * weights[:, None], targets * weights[:, None], rcond=None)[0]


def train(model, nodes, scaled, spectra, derived):
    if model.logarithmic:
        # Beyond l = 2000 the unlensed spectrum is below what the model's experiments can measure.
        targets, unit = np.log(spectra), np.sqrt(2 / (2 * nodes + 1)) * (1 + (nodes / 1500) ** 4)
    else:
        targets, unit = spectra, cosmic_variance(np.median(spectra, axis=0), nodes) * (1 + (nodes / 3500) ** 4)
        # Lensing B modes are not measured to cosmic variance.
        unit[3] *= 5
    unit = np.broadcast_to(unit / np.sqrt(np.gradient(nodes)), spectra.shape[1:]).ravel()
    targets = targets.reshape(len(scaled), -1) / unit
    leading = np.linalg.svd(targets, full_matrices=False)[2][: model.components]
    terms = choose_terms(scaled, targets @ leading.T, model.terms)
    design, weights = features(scaled, terms), closeness(scaled)
    full = solve(design, targets, weights)
    if not model.logarithmic:
        # The reionisation bump spans two decades across the box, so there each model is weighted by its own cosmic variance.
        noise = cosmic_variance(spectra, nodes).reshape(len(scaled), -1)
        for k in np.flatnonzero(np.tile(nodes < 30, len(model.spectra))):
            full[:, k] = solve(design, targets[:, k : k + 1], weights / noise[:, k])[:, 0]
    modes = np.linalg.svd(design @ full, full_matrices=False)[2][: model.components]
    header = {
        "inputs": [{"name": name, "lower": lower, "upper": upper} for name, (lower, upper) in model.box.items()],
        "exponents": terms.tolist(),
        "nodes": nodes.tolist(),
        "spectra": model.spectra,
        "logarithmic": model.logarithmic,
        "components": model.components,
        "derived": [],
    }
    for (name, count), values in zip(model.derived.items(), derived.T):
        own = choose_terms(scaled, np.log(values)[:, None], count)
        coefficients = solve(features(scaled, own), np.log(values)[:, None], weights)[:, 0]
        header["derived"].append({"name": name, "exponents": own.tolist(), "coefficients": [float(f"{c:.9g}") for c in coefficients]})
    return header, (modes @ full.T).astype("<f4"), (modes * unit).T.astype("<f4")


def report(model, nodes, header, coefficients, basis, scaled, spectra, derived):
    predicted = (features(scaled, np.array(header["exponents"])) @ coefficients.T @ basis.T).reshape(spectra.shape)
    predicted = np.exp(predicted) if model.logarithmic else predicted
    lmax = 2000 if model.logarithmic else 3000
    squares = ((predicted - spectra) / cosmic_variance(spectra, nodes)) ** 2 * np.gradient(nodes)
    chi2 = squares[:, :3, nodes <= lmax].sum(axis=(1, 2))
    print(f"{len(header['exponents'])} terms; held-out chi2 against cosmic variance to l = {lmax}: median {np.median(chi2):.3g}, 90% under {np.quantile(chi2, 0.9):.3g}, largest {chi2.max():.3g}")
    for entry, values in zip(header["derived"], derived.T):
        errors = np.abs(features(scaled, np.array(entry["exponents"])) @ entry["coefficients"] - np.log(values))
        print(f"{entry['name']}: {len(entry['coefficients'])} terms; relative error: median {np.median(errors):.1e}, largest {errors.max():.1e}")


def main(name, folder, output):
    model = MODELS[name]
    nodes = multipole_nodes(model.lmax)
    paths = sorted(Path(folder).glob(f"{name}_*.npz"))
    report(model, nodes, *train(model, nodes, *load(model, paths[:-HELD_OUT], nodes)), *load(model, paths[-HELD_OUT:], nodes))
    header, coefficients, basis = train(model, nodes, *load(model, paths, nodes))
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    Path(output).write_bytes(struct.pack("<I", len(text)) + text + coefficients.tobytes() + np.ascontiguousarray(basis).tobytes())


if __name__ == "__main__":
    main(*sys.argv[1:])

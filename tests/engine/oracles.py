"""Checks that share no code with the engine."""

import numpy as np


def central_differences(function, w, epsilon=1e-5):
    """∂function/∂w, with the weights' axis last."""
    slopes = [(function(w + d) - function(w - d)) / (2 * epsilon) for d in epsilon * np.eye(len(w))]
    return np.stack(slopes, axis=-1)


def relative_error(value, reference):
    return np.linalg.norm(value - reference) / np.linalg.norm(reference)

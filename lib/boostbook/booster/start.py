"""Where a fit stands before its first tree."""

from typing import NamedTuple

import numpy as np

from boostbook.arrays import Floats
from boostbook.booster.data import Data
from boostbook.forest.model import starting_scores
from boostbook.losses import Loss


class Start(NamedTuple):
    constants: Floats  # one for each output
    scores: Floats
    residuals: Floats
    hessians: Floats | None


def start_of(data: Data, loss: Loss) -> Start:
    constants = np.atleast_1d(loss.start(data.y, data.weights))
    scores = starting_scores(constants, len(data.table))
    residuals = loss.residuals(data.y, scores, data.weights)
    return Start(constants, scores, residuals, loss.hessians(data.y, scores, residuals))

"""Settings and data that the tests share."""

import warnings

import numpy as np
import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture
def few_trees(monkeypatch):
    """For checks of the interface, on whose separable toys a default fit would go on for long."""
    monkeypatch.setattr("boostbook.booster.fitting.MAX_AUTO_TREES", 40)
    warnings.filterwarnings("ignore", "The held-out loss was still falling")


@pytest.fixture
def table():
    """300 rows without ties, and a target with a slope, a curve and an interaction."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 4))
    return X, X[:, 0] + np.sin(2 * X[:, 1]) + X[:, 2] * (X[:, 0] > 0) + rng.normal(0, 0.3, 300)


@pytest.fixture(
    params=[(t, leaf) for t in ("hist", "sklearn") for leaf in ("constant", "univariate", "ridge")],
    ids="-".join,
)
def kind(request):
    """The parameters of a short booster, for each tree method and leaf model in turn."""
    return dict(zip(("tree_method", "leaf_model"), request.param, strict=True), n_estimators=15)

"""Rows that are not independent: the bike table as a series, and made-up customers and sales."""

from typing import Any

import numpy as np
import pandas as pd

from boostbook.datasets.tables import load_bikeshare


def hourly_bikers() -> pd.Series:
    """The bikes rented in every hour of 2011. An hour without a record is a gap."""
    X, y = load_bikeshare()
    hours = pd.to_timedelta(24 * (X["day"] - 1) + X["hr"], unit="h")
    return pd.Series(y.to_numpy(float), pd.Timestamp("2011-01-01") + hours).asfreq("h")


def make_customers(n_customers: int, random_state: int) -> tuple[pd.DataFrame, Any]:
    """Ten purchases by each. Spending follows the discount, the income, and a personal habit."""
    rng = np.random.default_rng(random_state)
    income, age, habit = rng.normal(size=(3, n_customers)).repeat(10, axis=1)
    discount = rng.random(len(income))
    X = pd.DataFrame({"income": income, "age": age, "discount": discount})
    return X, 50 + 8 * income + 20 * discount + 10 * habit + rng.normal(0, 4, len(X))


def make_monthly_sales(n_months: int, growth_ends: int, random_state: int) -> pd.Series:
    """Sales with a yearly season, which grow by 2 a month until `growth_ends`."""
    month, rng = np.arange(n_months), np.random.default_rng(random_state)
    trend = 100 + 2.0 * np.minimum(month, growth_ends)
    return pd.Series(trend + 15 * np.sin(2 * np.pi * month / 12) + rng.normal(0, 4, n_months))

"""XGBoost and LightGBM, which a Mac without libomp cannot load."""

from importlib import import_module
from typing import Any


def rival_module(library: str) -> Any:
    """The library's module, or None if it cannot be loaded."""
    try:
        return import_module(library.lower())
    except (ImportError, OSError, ValueError):  # XGBoost's error for a missing libomp is the last
        return None

"""The studies that a page ran in the build, which the tests of its claims need not run again."""

import os
import pickle
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from boostbook.surroundings import RECORD_VARIABLE


def description(trials: Sequence[Any]) -> str:
    return repr([(trial.problem.name, trial.seed, trial.name) for trial in trials])


def record(trials: Sequence[Any], results: Any) -> None:
    if path := os.environ.get(RECORD_VARIABLE):
        unpicklable = suppress(pickle.PicklingError, AttributeError, TypeError)
        with unpicklable, open(path, "ab") as file:
            file.write(pickle.dumps((description(trials), results)))


def recorded(path: Path) -> dict[str, list[Any]]:
    """Each description's results, in the order in which they were run."""
    found = defaultdict(list)
    with suppress(FileNotFoundError, EOFError), path.open("rb") as file:
        while True:
            key, results = pickle.load(file)
            found[key].append(results)
    return found

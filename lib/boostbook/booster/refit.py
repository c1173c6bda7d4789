"""The fit to all rows, which may grow while the trials are still choosing its length."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any, NamedTuple

import numpy as np

from boostbook.booster.training import Training
from boostbook.threads import Threads


class Growth(NamedTuple):
    """A training, and the source of its further rounds."""

    training: Training
    rounds: Generator[Any]

    @classmethod
    def of(cls, training: Training) -> "Growth":
        return cls(training, training.rounds())


class Refit(ExitStack):
    """Grows on `n_beside` threads of its own, or with none on `threads` once the trials are over.

    It never grows more trees than the trials' best so far calls for, so no work is wasted.
    """

    def __init__(
        self, start: Callable[[Threads], Training], n_beside: int, threads: Threads
    ) -> None:
        super().__init__()
        self.start = start
        self.growth: Growth | None = None
        self.threads = self.enter_context(Threads(n_beside)) if n_beside else threads
        self.runner = ThreadPoolExecutor(1) if n_beside else None
        self.wanted = 0
        self.jobs: list[Future] = []
        self.callback(self._stop)

    def following(
        self, losses: Iterable[float], rounds_for: Callable[[int], int]
    ) -> Iterator[float]:
        """Pass the trials' losses on, and grow further at each new low."""
        lowest = np.inf
        self._grow_beside(1)
        for number, loss in enumerate(losses, start=1):
            if loss < lowest:
                lowest = loss
                self._grow_beside(rounds_for(number))
            yield loss

    def so_far(self) -> Growth:
        """Wait for what grows beside the trials, and hand it over to be finished."""
        for job in self.jobs:
            job.result()
        return self._begun()

    def _begun(self) -> Growth:
        self.growth = self.growth or Growth.of(self.start(self.threads))
        return self.growth

    def _grow_beside(self, n_rounds: int) -> None:
        self.wanted = n_rounds
        if self.runner and (not self.jobs or self.jobs[-1].done()):
            self.jobs.append(self.runner.submit(self._catch_up))

    def _catch_up(self) -> None:
        training, rounds = self._begun()
        while len(training.grown) < self.wanted:
            next(rounds)

    def _stop(self) -> None:
        self.wanted = 0
        if self.runner:
            self.runner.shutdown()
        if self.growth:
            self.growth.rounds.close()  # which frees its memory now

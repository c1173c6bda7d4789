"""Fair comparisons: every model on the same splits, and differences with honest intervals."""

from boostbook.studies.error import rmse
from boostbook.studies.paired import paired_differences
from boostbook.studies.peers import CatBoost
from boostbook.studies.problems import Problem, Split, synthetic_problem, table_problem
from boostbook.studies.runner import prediction_error, run_study

__all__ = [
    "CatBoost",
    "Problem",
    "Split",
    "paired_differences",
    "prediction_error",
    "rmse",
    "run_study",
    "synthetic_problem",
    "table_problem",
]

"""What XGBoost makes of the contest's rows. The site's build stores it for Python in the page."""

from functools import cache

from boostbook.datasets.contest import N_PARTS, contest_part, exam_rows
from boostbook.studies.error import rmse
from boostbook.studies.rivals import rival_module


@cache
def results() -> dict[str, list[float]] | None:
    """Its `chances` for the exam's rows, and its default's `errors` on each part.

    None if XGBoost cannot be loaded.
    """
    if not (xgboost := rival_module("XGBoost")):
        return None
    X, y = exam_rows()
    settings = {"learning_rate": 0.3, "max_depth": 3, "reg_lambda": 5}
    model = xgboost.XGBClassifier(
        n_estimators=20, min_child_weight=2, tree_method="exact", base_score=y.mean(), **settings
    )
    errors = []
    for X_train, y_train, X_test, y_test in map(contest_part, range(2 * N_PARTS)):
        default = xgboost.XGBRegressor(n_jobs=1).fit(X_train, y_train)
        errors.append(rmse(y_test, default.predict(X_test)))
    return {"chances": model.fit(X, y).predict_proba(X)[:, 1].tolist(), "errors": errors}

"""The planted click, one GBDT and a bag: the picture of the front page and the bagging chapter."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from sklearn.base import clone

from boostbook import BoostingRegressor, PercentileBaggingRegressor
from boostbook.arrays import Floats, Ints
from boostbook.datasets import click_rate, make_clicks
from boostbook.explorer import INK, Choice, Explorer, Slider, dots, drag_handle, label_curves
from boostbook.figures.palette import BASELINE, PERCENTILE
from boostbook.studies.click_toy import BEST_RATE, CANDIDATES, OUTLIER, recommended
from boostbook.studies.ranking import percentile_name
from boostbook.words import written

GBDT = BoostingRegressor(100, 0.1, max_depth=3, min_samples_leaf=1, max_bins=1000)
MEMBER = clone(GBDT).set_params(n_estimators=50)
BAG = PercentileBaggingRegressor(MEMBER, n_estimators=100, max_samples=100, random_state=0)
PLACES = (np.arange(-9, 10) / 2).tolist()  # to which the front page lets the click be dragged
TABLE = make_clicks(random_state=0)
MEMBERS_SHOWN = 20  # all hundred would hide the percentile
HEIGHT = 205


def heights_of(y: Floats) -> Floats:
    """Where to draw the rows: scattered a little above 1 or below 0, so that they can be seen."""
    scatter = np.random.default_rng(0).uniform(0, 0.08, len(y))
    return np.where(y, 1 + scatter, -scatter)


def draw_toy(
    ax: Axes, X: Floats, y: Floats, rows: Ints, planted: bool = True, name: str = "planted click"
) -> None:
    """The truth and these rows. Row 0 is the planted one."""
    height = heights_of(y)
    dots(ax, X[rows, 0], height[rows], size=2.5, alpha=0.35, label="clicks (1) and skips (0)")
    if planted and 0 in rows:
        ax.plot(X[0, 0], height[0], "*", color=INK, markersize=10)
        ax.text(np.clip(X[0, 0], -3.4, 3.4), 1.16, name, horizontalalignment="center")
    ax.plot(CANDIDATES, click_rate(CANDIDATES), "--", color=INK, linewidth=1.2, label="truth")
    ax.set(xlim=(min(-5, X.min() - 0.3), max(5, X.max() + 0.3)))
    ax.set(ylim=(-0.12, 1.27), yticks=[0, 0.5, 1], xlabel="x", ylabel="click rate")


def draw_bag(ax: Axes, members: Floats, percentile: float, called: str = "members") -> Floats:
    """Some members' scores in grey behind the percentile of them all, which it returns."""
    shown = members[:MEMBERS_SHOWN]
    # One line that breaks after each member is drawn far sooner than a line for each.
    xs = np.tile([*CANDIDATES, np.nan], len(shown))
    ys = np.pad(shown, [(0, 0), (0, 1)]).ravel()
    label = f"{len(shown)} of the {called}"
    ax.plot(xs, ys, color=INK, alpha=0.14, linewidth=0.6, label=label)
    cautious = np.percentile(members, percentile, axis=0)
    name = percentile_name(percentile)
    (line,) = ax.plot(CANDIDATES, cautious, color=PERCENTILE, linewidth=3, label=name)
    label_curves(ax, line, x=5, below=cautious[-1] > 0.9)
    return cautious


def draw_recommendation(ax: Axes, scores: Floats, label: str = "recommended x") -> str:
    """Mark the x with the highest score, and describe it."""
    picks = recommended(scores)
    low, high = picks[0], picks[-1]
    band = {"color": INK, "alpha": 0.12, "linewidth": 0, "label": label}
    ax.axvspan(low - 0.08, high + 0.08, 0, 0.88, **band)
    ax.plot((low + high) / 2, scores.max() + 0.06, "v", color=INK, markersize=6, zorder=4)
    place = written(low) if low == high else f"{written(low)} to {written(high)}"
    return f"x = {place} (true rate {click_rate(picks).mean():.2f})"


def draw_comparison(
    one: Axes,
    bag: Axes,
    X: Floats,
    y: Floats,
    single: Floats,
    members: Floats,
    percentile: float,
    planted: bool,
) -> str:
    """One GBDT's scores of the candidates beside those of a bag's members. Returns a caption."""
    for ax in (one, bag):
        draw_toy(ax, X, y, np.arange(len(y)), planted)
    one.plot(CANDIDATES, single, color=BASELINE, label="one GBDT")
    cautious = draw_bag(bag, members, percentile)
    one.set_title("One GBDT")
    bag.set_title(f"A bag of {len(members)} small GBDTs")
    return (
        f"One GBDT recommends {draw_recommendation(one, single)}. "
        f"The bag recommends {draw_recommendation(bag, cautious)}."
    )


def outlier_explorer(
    gbdt: BoostingRegressor,
    member: BoostingRegressor,
    table: tuple[Floats, Floats] = TABLE,
    outlier: float | None = OUTLIER,
    n_estimators: int = 100,
    max_samples: int = 100,
    percentile: float = 20,
) -> Explorer:
    """The picture for a `table` with a click planted at `outlier`, which a control can move."""
    items, planted_at = CANDIDATES[:, None], outlier

    @cache
    def fit_one(outlier: float | None) -> tuple[Floats, Floats, Floats]:
        X, y = table
        if outlier != planted_at:
            X, y = X[1:], y[1:]
            if outlier is not None:
                X, y = np.vstack([[outlier], X]), np.append(1.0, y)
        return X, y, clone(gbdt).fit(X, y).predict(items)

    @cache
    def fit_bag(outlier: float | None, max_samples: int) -> Floats:
        bag = PercentileBaggingRegressor(member, n_estimators, max_samples, random_state=0)
        return bag.fit(*fit_one(outlier)[:2]).predict_members(items)

    def draw(
        one: Axes, bag: Axes, percentile: float, max_samples: int, outlier: float | None
    ) -> str:
        members = fit_bag(outlier, max_samples)
        return draw_comparison(
            one, bag, *fit_one(outlier), members, percentile, outlier is not None
        )

    sizes = [max(1, round(share * len(table[1]))) for share in (0.03, 0.1, 0.3, 1, 2)]
    place = outlier or OUTLIER
    return Explorer(
        draw,
        Slider("percentile", [5, 20, 50, 80, 95], start=percentile),
        Slider("max_samples", sizes, start=max_samples),
        Choice("outlier", [place, -place, None], start=outlier),
        alt="The click rate that one GBDT predicts, beside the members of a bag and their "
        "percentile. A band in each panel marks the x that is recommended.",
        panels=2,
        height=HEIGHT,
        slow=True,
    )


def in_plain_words(scores: Floats) -> str:
    """The items that a model picks, and how often they are really clicked."""
    picks = recommended(scores)
    low, high = written(picks[0]), written(picks[-1])
    items = f"the item at {low}" if low == high else f"the items from {low} to {high}"
    return f"{items}, which {click_rate(picks).mean():.0%} would click"


def front_page_explorer(
    table: tuple[Floats, Floats] = TABLE,
    model: BoostingRegressor = GBDT,
    bag: PercentileBaggingRegressor = BAG,
    lucky_x: float = OUTLIER,
) -> Explorer:
    """One model beside a bag, fitted to a `table` whose first row becomes a click at `lucky_x`."""
    items = CANDIDATES[:, None]

    @cache
    def fit(lucky_x: float) -> tuple[Floats, Floats, Floats, Floats]:
        shown, clicked = map(np.copy, table)
        shown[0], clicked[0] = lucky_x, 1
        single = clone(model).fit(shown, clicked).predict(items)
        return shown, clicked, single, clone(bag).fit(shown, clicked).predict_members(items)

    def draw(one: Axes, many: Axes, lucky_x: float, percentile: float) -> str:
        shown, clicked, single, members = fit(lucky_x)
        for ax in (one, many):
            draw_toy(ax, shown, clicked, np.arange(len(clicked)), name="lucky click")
            drag_handle(ax, "lucky_x", lucky_x, heights_of(clicked)[0])
            ax.set(xlabel="item", ylabel="chance of a click")
        (line,) = one.plot(CANDIDATES, single, color=BASELINE, label="its estimate")
        label_curves(one, line, x=-5 if lucky_x > 0 else 5, below=True)
        cautious = draw_bag(many, members, percentile, called="small models")
        draw_recommendation(one, single, label="its pick")
        draw_recommendation(many, cautious, label="its pick")
        one.set_title("Ask one big model")
        many.set_title(f"Ask {len(members)} small ones")
        return (
            f"The big model picks {in_plain_words(single)}. "
            f"The small ones pick {in_plain_words(cautious)}. The best item gets {BEST_RATE:.0%}."
        )

    return Explorer(
        draw,
        Slider("lucky_x", PLACES, start=lucky_x, title="lucky click"),
        Slider("percentile", [5, 20, 50, 80, 95], start=bag.percentile, title="percentile"),
        alt="Two estimates of the chance of a click on each item, beside the true curve, which "
        "peaks at 0. One is a single model's, and one a percentile of many small models. The "
        "caption says which items each picks.",
        panels=2,
        height=260,
        slow=True,
    )

"""Whether a chapter is running in Jupyter, for the site's build, or in the reader's browser."""

import os
from dataclasses import dataclass, field

SITE_VARIABLE = "BOOSTBOOK_BUILDING_SITE"  # set by `boostbook.site`; the kernels inherit it
RECORD_VARIABLE = "BOOSTBOOK_RECORD"  # likewise: the file for one page's studies


@dataclass
class Page:
    """What one run in the browser hands back to the page, apart from what it prints."""

    pieces: dict[str, str]  # the reader's, as the page had saved them, with any that pass now
    failing: list[str] = field(default_factory=list)  # saved pieces that no longer pass
    pictures: list[dict[str, str]] = field(default_factory=list)
    verdict: str = ""  # the latest of any check
    solved: bool = False  # by the exercise's own check
    error: str | None = None
    ran: list[int] = field(default_factory=list)  # the positions of the earlier cells that it took
    blamed: int | None = None  # the one of them in which the error lies


page: Page | None = None  # set by `boostbook.classroom.runner`


def building_site() -> bool:
    return SITE_VARIABLE in os.environ

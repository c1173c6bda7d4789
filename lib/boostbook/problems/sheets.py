"""The sheets and their keys, as pages that print and need no other file."""

import re
from html import escape
from pathlib import Path
from typing import Any
from zlib import crc32

from boostbook.course import SOURCES
from boostbook.problems import week_1, week_2, week_3, week_4, week_5, week_6
from boostbook.problems.problem import Problem, drawn, n

WEEKS = [week_1, week_2, week_3, week_4, week_5, week_6]
RULES = "Show your working. You may use a calculator. All the data are made up."
FOR_MARKERS = "Answers are in bold. Carry a slip forward, and take off a mark for it only once."


def files_for(seed: int) -> dict[str, str]:
    """Each file's HTML, by its path. A sheet and its key share a tag. Neither shows the seed."""
    files = {"sheets/project.html": project_page()}
    for number, week in enumerate(WEEKS, start=1):
        problems = [drawn(make, seed) for make in week.MAKERS]
        title = f"Week {number}: {str(week.__doc__).removesuffix('.')}"
        marks = sum(part.marks for problem in problems for part in problem.parts)
        sheet, key = (
            "".join(problem_html(p, is_key) for p in problems) for is_key in (False, True)
        )
        tag = f"Set {crc32(sheet.encode()):08X}. {marks} marks."
        files[f"sheets/week-{number}.html"] = page(
            title, f'<p class="name">Name:</p><p class="note">{tag} {RULES}</p><ol>{sheet}</ol>'
        )
        files[f"keys/week-{number}-key.html"] = page(
            f"Key to week{title.removeprefix('Week')}",
            f'<p class="note">{tag} {FOR_MARKERS}</p><ol>{key}</ol>',
        )
    return files


def page(title: str, body: str) -> str:
    style = Path(__file__).with_name("sheet.css").read_text(encoding="utf-8")
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{style}</style>"
        f'<main><p class="note">Gradient Boosting, Step by Step</p>'
        f"<h1>{escape(title)}</h1>{body}</main></html>\n"
    )


def marked_up(text: str) -> str:
    html = re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", escape(text, quote=False))
    html = re.sub(" ([+−×]) ", "&nbsp;\\1&nbsp;", html)  # a formula breaks only at a relation
    return re.sub(r"\^\((.+?)\)", r"<sup>\1</sup>", html)


def row_html(heading: str, values: Any) -> str:
    cells = (value if isinstance(value, str) else n(value) for value in values)
    return f"<tr><th>{escape(heading)}</th>{''.join(f'<td>{escape(c)}</td>' for c in cells)}</tr>"


def problem_html(problem: Problem, is_key: bool) -> str:
    rows = "".join(row_html(heading, values) for heading, values in problem.table.items())
    parts = ""
    for part in problem.parts:
        working = f'<p class="working">{marked_up(part.working)}</p>' if is_key else ""
        marks = f'<span class="marks">[{part.marks}]</span>'
        parts += f"<li><p>{marks}{marked_up(part.question)}</p>{working}</li>"
    table = f"<table>{rows}</table>" if rows else ""
    return (
        f"<li><h2>{escape(problem.title)}</h2><p>{marked_up(problem.setting)}</p>"
        f'{table}<ol type="a">{parts}</ol></li>\n'
    )


def project_page() -> str:
    """The brief and the rubric, which are written once, on the page for lecturers."""
    text = (SOURCES / "book" / "lecturers.md").read_text(encoding="utf-8")
    section = text.partition("## A project to mark\n")[2].partition("\n## ")[0]
    brief = re.sub(r"\[(.+?)\]\(.+?\)", r"“\1”", section.partition("\n|")[0])
    lines = [
        line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("| ")
    ]
    rows = "".join(row_html(heading, cells) for heading, *cells in lines)
    return page("The project", f'<p>{marked_up(brief)}</p><table class="rubric">{rows}</table>')

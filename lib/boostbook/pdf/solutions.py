"""Moves a page's hints, solutions and answers to the back, and leaves a pointer to each."""

from copy import copy
from html import escape
from string import ascii_lowercase

from bs4 import Tag

from boostbook.pdf.pages import Page, fragment
from boostbook.site.search import words_of

PAGE_NUMBER = '<span class="bb-page">000</span>'


def label_of(box: Tag) -> str:
    return words_of(box.select("summary")[0])


def is_choice(box: Tag | None) -> bool:
    return box is not None and "choice" in box.get_attribute_list("class")


def secrets_of(article: Tag) -> list[list[Tag]]:
    """The folded boxes of each task: a question's choices, or an exercise's hints and solution."""
    tasks: list[list[Tag]] = []
    for box in article.select("details"):
        if is_choice(box):
            goes_on = is_choice(box.find_previous_sibling(True))
        elif label_of(box).startswith(("Hint", "Solution", "One way")):
            goes_on = bool(tasks) and label_of(tasks[-1][-1]).startswith("Hint")
        else:
            continue
        if goes_on:
            tasks[-1].append(box)
        else:
            tasks.append([box])
    return tasks


def name_of(box: Tag) -> str:
    """The bold words that open the task, such as its number."""
    for bold in box.find_all_previous("strong"):
        if bold.previous_sibling is None:
            return words_of(bold)
    return "Solution"


def take_solutions(page: Page) -> str:
    """The page's part of the back of the book."""
    entries = []
    for number, boxes in enumerate(secrets_of(page.article), start=1):
        here, there = page.anchor(f"task-{number}"), page.anchor(f"solution-{number}")
        section = words_of(boxes[0].find_all_previous(["h1", "h2", "h3"], limit=1)[0])
        name = name_of(boxes[0])
        pointer = f'<p class="bb-pointer" id="{here}"><a href="#{there}">'
        pointer += f"The answer is on page {PAGE_NUMBER}.</a></p>"
        if is_choice(boxes[0]):
            boxes[-1].insert_after(fragment(pointer))
            texts = [*map(take_reason, boxes, ascii_lowercase)]
        else:
            boxes[0].insert_before(fragment(pointer))
            texts = [*map(take_box, boxes)]
        entries.append(
            f'<p class="bb-solution" id="{there}"><b>{escape(name)}</b> '
            f'<a href="#{here}">{escape(section)}, page {PAGE_NUMBER}</a></p>{"".join(texts)}'
        )
    return f"<h2>{escape(page.title)}</h2>{''.join(entries)}" if entries else ""


def take_reason(choice: Tag, letter: str) -> str:
    summary = choice.select("summary")[0].extract()
    reason = copy(choice)
    reason.select("p")[0].insert(0, fragment(f"({letter}) <i>{summary.decode_contents()}</i> — "))
    summary["data-letter"] = letter
    choice.clear()
    choice.append(summary)
    return reason.decode_contents()


def take_box(box: Tag) -> str:
    label = label_of(box.extract())
    box.select("summary")[0].extract()
    if label.startswith("Hint"):
        box.select("p")[0].insert(0, fragment(f"<i>{escape(label)}.</i> "))
    return box.decode_contents()

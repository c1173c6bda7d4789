"""The plans for lecturers: the reading time of each path, and the rubric's marks."""

import re

from chapters import NOTEBOOKS, ROOT, sections_of

PAGE = (ROOT / "book" / "lecturers.md").read_text(encoding="utf-8")
MINUTES = {
    path.name: int(found[1])
    for path in NOTEBOOKS
    if (found := re.search(r"Reading time:\*\* about (\d+)", path.read_text(encoding="utf-8")))
}


def chapters_in(text):
    return re.findall(r"\(([\w-]+\.ipynb)\)", text)


def test_six_weeks_follow_the_contents_at_up_to_an_hour_or_so_a_week():
    weeks = re.findall(r"^### Week(.*?)(?=^##)", PAGE, re.S | re.M)
    assert len(weeks) == 6
    assert chapters_in("".join(weeks)) == sorted(MINUTES)
    for week in weeks:
        assert 40 <= sum(MINUTES[name] for name in chapters_in(week)) <= 70


def test_the_front_pages_paths_take_as_long_as_they_say():
    _, hour, practitioner, _ = sections_of("intro.ipynb")["three-paths"].split("\n- ")
    assert 50 <= sum(MINUTES[name] for name in chapters_in(hour)) <= 60  # and one more section
    assert 80 <= sum(MINUTES[name] for name in chapters_in(practitioner)) <= 100
    assert round(sum(MINUTES.values()) / 60) == 6


def test_the_rubric_adds_up():
    assert sum(map(int, re.findall(r"^\| [\w ]+ \((\d+)\) \|", PAGE, re.M))) == 100

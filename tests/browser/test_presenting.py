"""A chapter in front of a class."""

from playwright.sync_api import expect

from reading import DRAWING, read


def test_keys_step_through_a_chapter_and_give_no_answer_away(visit, site):
    page = read(visit, site, "04-bagging")
    page.get_by_text("More than 380").click()
    page.locator("h1:visible").scroll_into_view_if_needed()
    stored, text = page.evaluate("({ ...localStorage })"), page.locator(".bd-article").inner_text()
    page.get_by_role("button", name="Present").click()
    page.wait_for_function("document.fullscreenElement")
    stage, slide = page.locator(".bb-stage"), page.locator(".bb-slide")
    assert stage.bounding_box() == {"x": 0, "y": 0, **page.viewport_size}

    kinds = ""
    for number in range(1, 13):
        expect(stage.get_by_role("status")).to_have_text(f"{number} of 12")
        assert slide.locator("[data-mark], [open], .bb-caption:visible").count() == 0
        parts = {"f": "div.math mjx-math", "p": ".bb-panels", "q": ".choice"}
        kinds += "".join(kind for kind, css in parts.items() if slide.locator(css).count())
        page.keyboard.press(["ArrowRight", "PageDown", "ArrowDown"][number % 3])
    assert kinds == "fppffpfpqqqq"

    expect(slide).to_contain_text("The bag scores its top item at 0.38")
    slide.get_by_text("About 380").click()
    expect(slide.get_by_text("The score is no forecast")).to_be_visible()
    page.keyboard.press("PageUp")
    page.keyboard.press("ArrowLeft")
    expect(stage.get_by_role("status")).to_have_text("10 of 12")
    page.keyboard.press("Escape")
    expect(stage).to_have_count(0)
    page.wait_for_function("!document.fullscreenElement")
    assert page.evaluate("({ ...localStorage })") == stored
    assert page.locator(".bd-article").inner_text() == text


def test_an_explorer_starts_the_show_and_a_focused_slider_keeps_the_arrows(visit, site):
    page = read(visit, site, "04-bagging")
    explorer = page.locator("#explorer-most-members-never-saw-the-click")
    explorer.get_by_role("button", name="Full screen").click()
    place, caption = page.locator(".bb-stage nav span"), explorer.locator(".bb-caption")
    expect(caption).to_be_hidden()
    page.get_by_role("button", name="Show the caption").click()
    expect(caption).to_be_in_viewport(ratio=1)

    before = explorer.evaluate(DRAWING)
    explorer.locator("input").first.press("ArrowLeft")
    assert explorer.evaluate(DRAWING) != before and place.text_content() == "3 of 12"
    explorer.get_by_role("button", name="Play").click()
    page.keyboard.press("PageDown")
    expect(place).to_have_text("4 of 12")
    expect(page.locator(".bb-playing")).to_have_count(0)
    moved = explorer.evaluate(DRAWING)
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="Leave full screen").click()
    expect(page.locator("#most-members-never-saw-the-click .bb-caption")).to_be_in_viewport()
    assert explorer.evaluate(DRAWING) == moved

"""What a reader can do with an explorer on the site."""

import re

from playwright.sync_api import expect

from reading import DRAWING, PHONE, drag, read


def test_the_first_screen_holds_the_puzzle_and_its_click_can_be_dragged(visit, site):
    page = read(visit, site, "intro")
    explorer = page.locator(".bb-explorer").first
    expect(explorer).to_be_in_viewport(ratio=1)
    panels = explorer.locator(".bb-panels").bounding_box()
    assert panels["height"] >= 320 and panels["width"] >= 900
    fonts = page.evaluate(
        "[...document.fonts].filter(f => f.status == 'loaded').map(f => f.family)"
    )
    assert {"Inter", "Source Serif 4"} <= {font.strip('"') for font in fonts}
    assert page.locator("link[rel=icon]").get_attribute("href").endswith("logo.svg")

    drag(page, explorer.locator(".bb-handle").first, right=320)
    expect(explorer).to_contain_text("lucky click = 4")
    expect(explorer.locator(".bb-caption")).to_contain_text(re.compile(r"from 3[.\d]* to 5"))
    page.mouse.move(300, 400)  # the button is up, so the handle stays
    expect(explorer).to_contain_text("lucky click = 4")


def test_a_finger_drags_the_handle_and_not_the_page(visit, site):
    page = read(visit, site, "intro", **PHONE)
    handle = page.locator(".bb-handle").first
    expect(handle).to_be_in_viewport(ratio=1)
    box, touch = handle.bounding_box(), page.context.new_cdp_session(page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for kind, step in [("touchStart", 0), *(("touchMove", step) for step in range(1, 6))]:
        points = [{"x": x + 50 * step, "y": y - 20 * step}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(page.locator(".bb-explorer").first).to_contain_text("lucky click = 4.5")
    assert page.evaluate("scrollY") == 0


def test_a_slider_follows_a_touch_and_shows_its_value_and_play_steps_it(visit, site):
    page = read(visit, site, "01-baseline", **PHONE)
    explorer = page.locator(".bb-explorer", has=page.get_by_role("button", name="Play")).first
    slider, before = explorer.locator("input:has(+ button)"), explorer.evaluate(DRAWING)
    start, last = slider.input_value(), slider.get_attribute("max")
    slider.tap()
    assert slider.input_value() != start and explorer.evaluate(DRAWING) != before
    expect(explorer).to_contain_text(f"= {slider.get_attribute('aria-valuetext')}")
    explorer.get_by_role("button", name="Play").tap()
    expect(slider).to_have_value(last)
    expect(explorer.get_by_role("button", name="Play")).to_be_visible()


def test_a_link_a_reload_and_back_restore_the_state(visit, site):
    page = read(visit, site, "01-baseline")
    explorer = page.locator(".bb-explorer").last
    start = explorer.evaluate(DRAWING)
    explorer.locator("input").first.press("ArrowRight")
    moved = explorer.evaluate(DRAWING)
    assert moved != start

    page.wait_for_function("location.search")
    page.reload()
    assert explorer.evaluate(DRAWING) == moved
    page.get_by_role("link", name="Glossary").first.click()
    page.go_back()
    assert explorer.evaluate(DRAWING) == moved
    link = explorer.get_by_role("link", name="Copy link").get_attribute("href")

    page.locator(".bb-sections").get_by_role("link", name="Quiz").click()
    explorer.locator("input").first.press("ArrowLeft")
    assert explorer.evaluate(DRAWING) == start
    page.wait_for_function("!location.search")
    page.go_back()
    assert explorer.evaluate(DRAWING) == moved

    page.goto("about:blank")
    page.goto(link)
    assert explorer.evaluate(DRAWING) == moved
    expect(explorer).to_be_in_viewport(ratio=0.9)
    page.goto(re.sub("=[^&#]*", "=no-such-value", link))
    assert explorer.evaluate(DRAWING) == start


def test_without_javascript_the_picture_shows_and_the_controls_say_why_they_rest(visit, site):
    explorer = read(visit, site, "intro", java_script_enabled=False).locator(".bb-explorer").first
    expect(explorer.locator(".bb-panels")).to_be_visible()
    expect(explorer.locator("noscript p")).to_be_visible()
    expect(explorer.locator("input").first).to_be_disabled()

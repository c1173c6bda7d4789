"""The HTML of one picture, the same in Jupyter and on the site."""

import re
from html import escape
from pathlib import Path
from urllib.parse import quote

from boostbook.explorer.painter import Picture
from boostbook.explorer.style import WIDTH

STATIC = Path(__file__).with_name("static")
SMALLEST_TEXT = 9.6  # in pixels: a panel may shrink to fit the screen until its text is this small


def style_tag() -> str:
    """The style sheet, for Jupyter. The site loads it once as a file."""
    return f"<style>{(STATIC / 'picture.css').read_text(encoding='utf-8')}</style>"


def picture_html(picture: Picture, height: int, alt: str) -> str:
    """Each element of class `bb-part` holds one list of the picture, a child for each piece."""
    *panels, (legend,), (caption,) = picture
    drawings = "".join(
        f'<svg class="bb-part" viewBox="0 0 {WIDTH} {height}">'
        + "".join(f"<g>{piece}</g>" for piece in pieces)
        + "</svg>"
        for pieces in panels
    )
    font_size = min([12, *map(float, re.findall(r"font-size: ([\d.]+)px", drawings))])
    sizes = (
        f"--bb-aspect: {WIDTH / height:.3f}; --bb-least: {WIDTH * SMALLEST_TEXT / font_size:.0f}px"
    )
    return (
        f'<div class="bb-picture mathjax_ignore" data-panels="{len(panels)}" style="{sizes}">'
        f'<div role="img" aria-label="{escape(alt)}">'
        f'<div class="bb-panels">{drawings}</div>'
        f'<div class="bb-part bb-legend"><div>{legend}</div></div></div>'
        f'<div class="bb-part bb-caption" aria-live="polite"><div>{caption}</div></div></div>'
    )


def still_html(picture: Picture, height: int, alt: str) -> str:
    """The picture as plain images, which Jupyter shows even in an untrusted notebook."""
    *panels, (legend,), (caption,) = picture
    images = "".join(
        _image(f'<svg viewBox="0 0 {WIDTH} {height}">{"".join(pieces)}</svg>', WIDTH, alt)
        for pieces in panels
    )
    legend = re.sub("<svg.*?</svg>", lambda sample: _image(sample[0], 24, "") + " ", legend)
    return f'{images}<div class="bb-legend"><div>{legend}</div></div><p>{caption}</p>'


def _image(svg: str, width: int, alt: str) -> str:
    alone = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}" font-size="12" font-family="sans-serif" '
        'style="--bb-paper: white; background: white"'
    )
    svg = alone + svg.removeprefix("<svg").removesuffix("</svg>")
    svg += "<style>.bb-handle { display: none }</style></svg>"
    return f'<img alt="{escape(alt)}" src="data:image/svg+xml,{quote(svg)}">'

"""An explorer with a kernel: ipywidgets, and each state computed when it is asked for."""

from collections.abc import Callable, Sequence
from html import escape
from typing import Any
from uuid import uuid4

import ipywidgets as widgets
from IPython.display import HTML, display

from boostbook.explorer.controls import Control, Slider
from boostbook.explorer.markup import STATIC, style_tag

WIDGET_TYPE = "application/vnd.jupyter.widget-view+json"
RERUN = "To move this figure's controls, choose Run → Run All Cells."


def make_widget(controls: Sequence[Control], html_of: Callable[[Sequence[int]], str]) -> Any:
    """The controls above a picture that follows them."""
    picture, rows = widgets.HTML(), []
    fields: list[Any] = []

    def redraw(change: object = None) -> None:
        try:
            picture.value = html_of([field.index for field in fields])
        except Exception as error:  # Jupyter would hide it in a log and leave the old picture
            picture.value = f"<pre>{escape(repr(error))}</pre>"
            raise

    for control in controls:
        kind = widgets.SelectionSlider if isinstance(control, Slider) else widgets.Dropdown
        field = kind(
            options=control.labels,
            index=control.start_index,
            description=control.title or control.name,
            tooltip=control.name,  # by which drag.js finds it
            style={"description_width": "11em"},
            layout={"width": "32em", "max_width": "100%"},
        )
        field.observe(redraw, "index")
        fields.append(field)
        row = [field]
        if isinstance(control, Slider) and control.play:
            play = widgets.Play(
                value=control.start_index, max=len(control.values) - 1, interval=400
            )
            widgets.jslink((play, "value"), (field, "index"))
            row.append(play)
        rows.append(widgets.HBox(row))
    redraw()
    return widgets.VBox([widgets.HTML(style_tag(), layout={"display": "none"}), *rows, picture])


def show_in_jupyter(widget: Any, still: str) -> None:
    """Show the widget, and after it a still picture that the widget hides while it lives.

    A saved notebook keeps the still picture but not the widget.
    """
    key = f"bb-{uuid4().hex}"
    widget.add_class("bb-live")
    widget.children[0].value += f"<style>.{key} {{ display: none }}</style>"
    view = {"model_id": widget.model_id, "version_major": 2, "version_minor": 0}
    display({WIDGET_TYPE: view, "text/plain": ""}, raw=True)
    drag = (STATIC / "drag.js").read_text(encoding="utf-8")
    display(
        HTML(
            f'{style_tag()}<div class="bb-still mathjax_ignore {key}">{still}'
            f"<p><em>{RERUN}</em></p></div><script>{drag}</script>"
        )
    )


def show_without_controls(picture: str, still: str) -> None:
    """Show the picture in the theme's colours, or, in an untrusted notebook, the still.

    There Jupyter removes style sheets, and all of a drawing but its text.
    """
    key = f"bb-{uuid4().hex}"
    swap = f".{key} {{ display: block !important }} .{key} + div {{ display: none }}"
    display(
        HTML(
            f'{style_tag()}<style>{swap}</style><div class="{key}" style="display: none">'
            f'{picture}</div><div class="mathjax_ignore">{still}</div>'
        )
    )

"""The declaration of an explorer, and the choice of how to show it."""

from collections.abc import Callable, Sequence
from typing import Any
from zlib import crc32

from IPython.display import HTML, display

from boostbook.explorer.controls import Control
from boostbook.explorer.jupyter_view import make_widget, show_in_jupyter, show_without_controls
from boostbook.explorer.markup import picture_html, still_html
from boostbook.explorer.painter import Painter, Picture
from boostbook.explorer.site_view import every_position, site_html
from boostbook.surroundings import building_site


class Explorer:
    """A figure, with or without controls. End a notebook cell with it to show it.

    `draw(*axes, **state)` gets one matplotlib Axes for each panel and each control's value by
    name. It may return a caption for that state. Labelled artists make the legend. The axes are
    reused: limits stay as the starting state left them, and whatever `draw` sets on them for one
    state it must set for all. Keep slow fits in a `functools.cache`d function that `draw` calls.
    If it is `slow` even so, Jupyter works out ahead each state that one control can reach.

    `alt` states what the starting picture shows, for readers who cannot see it.
    """

    def __init__(
        self,
        draw: Callable[..., str | None],
        *controls: Control,
        alt: str,
        panels: int = 1,
        height: int = 230,
        slow: bool = False,
    ) -> None:
        self.alt, self.height, self.slow = alt, height, slow
        self.controls = [control for control in controls if len(control.values) > 1]
        self.starts = {control.name: control.start for control in controls}
        self.painter = Painter(draw, controls, panels, height, key=f"{crc32(alt.encode()):x}")
        self.start = self.paint([control.start_index for control in self.controls])

    def paint(self, indices: Sequence[int]) -> Picture:
        """The picture for the given position of each control."""
        return self.painter.paint([self._state(indices)])[0]

    def _state(self, indices: Sequence[int]) -> dict[str, Any]:
        chosen = zip(self.controls, indices, strict=True)
        return self.starts | {control.name: control.values[index] for control, index in chosen}

    def caption(self, **changes: Any) -> str:
        """The caption, as HTML, with the named controls moved from their start."""
        indices = [c.values.index(changes.pop(c.name, c.start)) for c in self.controls]
        if changes:
            raise ValueError(f"There is no control named {', '.join(changes)}.")
        return self.paint(indices)[-1][0]

    def html(self) -> str:
        """The explorer as the site shows it."""
        start = picture_html(self.start, self.height, self.alt)
        if not self.controls:
            return start
        pictures = self.painter.paint(map(self._state, every_position(self.controls)))
        return site_html(self.controls, pictures, start)

    def widget(self) -> Any:
        """The explorer as Jupyter shows it."""
        return make_widget(
            self.controls, lambda i: picture_html(self.paint(i), self.height, self.alt)
        )

    def _ipython_display_(self) -> None:
        if building_site():
            display(HTML(self.html()))
        elif self.controls:
            show_in_jupyter(self.widget(), still_html(self.start, self.height, self.alt))
            for control in self.controls if self.slow else []:
                self.painter.paint(self.starts | {control.name: value} for value in control.values)
        else:
            show_without_controls(self.html(), still_html(self.start, self.height, self.alt))

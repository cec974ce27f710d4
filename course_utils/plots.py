"""Give every figure the same look, in colours that stay distinct under colour blindness."""

import base64
import io
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Okabe and Ito's palette.
BLUE, ORANGE, GREEN, RED = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY, BLACK = "#CC79A7", "#56B4E9", "#777777", "#000000"
DOTS_PER_INCH = 96


@dataclass(frozen=True)
class Picture:
    """A figure, and a description in plain text of what it shows, with its key numbers."""

    figure: "Figure"
    description: str

    def png(self) -> bytes:
        buffer = io.BytesIO()
        self.figure.savefig(
            buffer, format="png", dpi=DOTS_PER_INCH, pil_kwargs={"compress_level": 3}
        )
        return buffer.getvalue()

    def data_url(self) -> str:
        return f"data:image/png;base64,{base64.b64encode(self.png()).decode()}"


def panels(*labels: tuple[str, str], height: float = 3.6) -> tuple["Figure", list[Any]]:
    """Make a figure with a row of axes, one for each (x label, y label).

    The margins are fixed: a layout engine doubles the time of a redraw and makes the axes jump.
    """
    # Imported late: the grader loads this module for every notebook, and seldom draws.
    from matplotlib.figure import Figure

    width = {1: 6.0, 2: 9.0}.get(len(labels), 10.5)
    figure = Figure(figsize=(width, height))
    slot = width / len(labels)
    row = []
    for place, (x_label, y_label) in enumerate(labels):
        # The margins are in inches, and `add_axes` takes shares of the figure.
        left, bottom = (place * slot + 0.8) / width, 0.55 / height
        box = (left, bottom, (slot - 1) / width, 1 - 0.9 / height)
        axes = figure.add_axes(box, xlabel=x_label, ylabel=y_label)
        axes.set_prop_cycle(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY])
        axes.spines[["top", "right"]].set_visible(False)
        axes.locator_params(nbins=6)
        row.append(axes)
    return figure, row

"""Draw a drill's figure on a grid from which its numbers can be read exactly."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Point = tuple[int | Fraction, int | Fraction]


def draw_grid(axes: "Axes", ticks: Sequence[float], across: str, up: str) -> None:
    """Rule a square grid, with a numbered line at each of the evenly spaced `ticks`."""
    numbers = [f"{tick:g}".replace("-", "−") for tick in ticks]
    margin = (ticks[1] - ticks[0]) / 2
    limits = (ticks[0] - margin, ticks[-1] + margin)
    axes.set_xticks(ticks, numbers)
    axes.set_yticks(ticks, numbers)
    axes.set(xlim=limits, ylim=limits, aspect="equal", axisbelow=True)
    axes.set_xlabel(across, fontsize=8, labelpad=1)
    axes.set_ylabel(up, fontsize=8, labelpad=1)
    axes.tick_params(labelsize=6.5, length=2, pad=1.5)
    axes.grid(True, color="0.7", linewidth=0.5)
    axes.axhline(0, color="0.4", linewidth=0.8, zorder=1)
    axes.axvline(0, color="0.4", linewidth=0.8, zorder=1)


def mark_point(axes: "Axes", point: Point, name: str = "", *, filled: bool = True) -> None:
    """Draw a black or a hollow dot, with its name above it and to its left."""
    position = (float(point[0]), float(point[1]))
    face = "black" if filled else "white"
    axes.plot(*position, "o", color="black", markerfacecolor=face, markersize=5)
    axes.annotate(name, position, (-3, 3), textcoords="offset points", ha="right", fontsize=9)

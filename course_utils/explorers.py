"""Figures and sliders that are drawn from a student's own answers, once those exist."""

import functools
import html
import inspect
import uuid
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

import numpy as np
from IPython.display import display

from course_utils.cards import card, with_code
from course_utils.checking.answers import fresh, is_function, without_warnings
from course_utils.checking.labels import as_python
from course_utils.checking.plain import Labelled, to_plain
from course_utils.checking.results import as_floats
from course_utils.notebook_file.answered import is_placeholder
from course_utils.plots import DOTS_PER_INCH, Picture

# In an output's metadata: a note stands where a picture should. An answer key must have none.
NOTE_KEY = "statml_note"
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# In place of controls whose kernel has ended, JupyterLab writes "model not found". This hides that.
_HIDE_DEAD_CONTROLS = (
    ".jp-OutputArea:has(.statml-rerun) > * > .jupyter-widgets:not(:has(*)) {display:none}"
)
# ipywidgets does not tell a screen reader which label is a slider's. Sliders appear after a delay.
_NAME_THE_SLIDERS = (
    "for (const delay of [500, 5000]) setTimeout(() => "
    "document.querySelectorAll('.widget-slider [role=slider]').forEach(handle => "
    "handle.ariaLabel = handle.closest('.widget-slider').querySelector('label').textContent"
    "), delay)"
)
RERUN_FOOTNOTE = (
    f'<div class="statml-rerun" style="font-size:.9em"><style>{_HIDE_DEAD_CONTROLS}</style>'
    f"<script>{_NAME_THE_SLIDERS}</script>"
    "<i>If the controls are missing or do nothing, run the cells up to this one again.</i></div>"
)


@dataclass(frozen=True)
class Slider:
    """A sliding control of an explorer. It starts at `value`."""

    label: str
    low: float
    high: float
    value: float
    step: float


@dataclass(frozen=True)
class Menu:
    """A drop-down control of an explorer. It starts at its first option."""

    label: str
    options: Sequence[str]

    @property
    def value(self) -> str:
        return self.options[0]


@dataclass(frozen=True)
class Explorer:
    """A figure with controls. `draw` takes one keyword argument for each control."""

    draw: Callable[..., Picture]
    controls: dict[str, Slider | Menu]

    @property
    def start(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def first_picture(self) -> Picture:
        return self.draw(**self.start)

    def extremes(self) -> list[dict[str, Any]]:
        """List the settings in which one control is at an end, or at each of its options."""
        settings = []
        for name, control in self.controls.items():
            values = control.options if isinstance(control, Menu) else (control.low, control.high)
            settings += [self.start | {name: value} for value in values]
        return settings


class Demo:
    """A notebook's figure or explorer. Its parameters are named after the answers it needs."""

    def __init__(self, make: Callable[..., Picture | Explorer]) -> None:
        functools.update_wrapper(self, make)
        self._make = make

    def build(self, *answers: Any) -> Picture | Explorer:
        """Make the figure from the student's answers."""
        return self._make(*(_with_array_results(answer) for answer in answers))

    def __call__(self, *answers: Any) -> None:
        _demo_handler(self, *answers)

    def show(self, *answers: Any) -> None:
        """Display the figure, or a note if an answer is missing or raises an error."""
        names = inspect.signature(self._make).parameters
        pairs = zip(names, answers, strict=False)
        waiting = [f"`{name}`" for name, answer in pairs if is_placeholder(answer)]
        if waiting:
            _note(f"Waiting for {' and '.join(waiting)}. Answer above, then run this cell again.")
            return
        try:
            with without_warnings():
                _show(self.build(*answers))
        except Exception as error:
            _note(_error_text(error))


_demo_handler: Callable[..., None] = Demo.show


def set_demo_handler(handler: Callable[..., None]) -> Callable[..., None]:
    """Send every call of a demo to `handler(demo, *answers)`, and return the previous handler.

    The grader uses this to skip figures, and the build to let their errors through.
    """
    global _demo_handler
    previous, _demo_handler = _demo_handler, handler
    return previous


def demo(make: Callable[..., Picture | Explorer]) -> Demo:
    """Decorate a function that makes a figure from answers, so that a call displays it."""
    return Demo(make)


def _with_array_results(answer: Any) -> Any:
    """Wrap a student's function, so that it gets copies of its arguments and returns arrays."""
    if not is_function(answer) or isinstance(answer, type):
        return answer

    def call(*arguments: Any) -> Any:
        return _as_arrays(to_plain(answer(*(fresh(argument) for argument in arguments))))

    return call


def _as_arrays(result: Any) -> Any:
    if isinstance(result, str | None):
        return result
    array = as_floats(result)
    if array is not None:
        return array if array.ndim else np.float64(array)
    if isinstance(result, list):
        return tuple(_as_arrays(part) for part in result)
    if isinstance(result, Labelled):
        return as_python(result)
    raise TypeError("an answer returned something other than numbers")


def _error_text(error: Exception) -> str:
    return (
        f"This picture cannot be drawn from your answers yet ({type(error).__name__}: {error}). "
        "Get their checks to pass, then run this cell again."
    )


def _note(text: str) -> None:
    display(_note_bundle(text), raw=True, metadata={NOTE_KEY: True})


def _note_bundle(text: str) -> dict[str, str]:
    return {"text/plain": text, "text/html": card(with_code(text))}


def _picture_bundle(picture: Picture, footnote: str = "") -> dict[str, str]:
    text = html.escape(picture.description)
    # With its size given, the page does not jump while a new picture loads.
    width, height = (round(inches * DOTS_PER_INCH) for inches in picture.figure.get_size_inches())
    size = f'width="{width}" height="{height}" style="max-width:100%;height:auto"'
    image = f'<img alt="{text}" src="{picture.data_url()}" {size}>'
    caption = f'<div style="max-width:56em;line-height:1.4">{text}</div>'
    return {"text/plain": picture.description, "text/html": image + caption + footnote}


def _show(shown: Picture | Explorer) -> None:
    if isinstance(shown, Picture):
        display(_picture_bundle(shown), raw=True)
    elif find_spec("ipywidgets"):
        _show_with_controls(shown)
    else:
        display(_picture_bundle(shown.first_picture()), raw=True)


def _show_with_controls(explorer: Explorer) -> None:
    """Show the controls, then the picture as an ordinary output, which the notebook saves."""
    import ipywidgets as widgets

    first = _picture_bundle(explorer.first_picture(), RERUN_FOOTNOTE)
    controls = {name: _widget(widgets, control) for name, control in explorer.controls.items()}
    row = widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
    # Made by hand, since versions 7 and 8 of ipywidgets have no display method in common.
    view = {"version_major": 2, "version_minor": 0, "model_id": row.model_id}
    display({WIDGET_VIEW: view, "text/plain": "Run this cell to get its controls."}, raw=True)
    output_id = uuid.uuid4().hex
    display(first, raw=True, display_id=output_id)

    def redraw(_change: object) -> None:
        try:
            with without_warnings():
                settings = {name: widget.value for name, widget in controls.items()}
                bundle = _picture_bundle(explorer.draw(**settings), RERUN_FOOTNOTE)
        except Exception as error:
            bundle = _note_bundle(_error_text(error))
        display(bundle, raw=True, display_id=output_id, update=True)

    for control in controls.values():
        control.observe(redraw, "value")


def _widget(widgets: Any, control: Slider | Menu) -> Any:
    look = {
        "description": control.label,
        "style": {"description_width": "initial"},
        "layout": {"width": "34em"},
    }
    if isinstance(control, Menu):
        return widgets.Dropdown(options=list(control.options), **look)
    is_whole = all(isinstance(n, int) for n in (control.low, control.high, control.step))
    slider = widgets.IntSlider if is_whole else widgets.FloatSlider
    bounds = {"min": control.low, "max": control.high, "step": control.step}
    return slider(value=control.value, readout_format="d" if is_whole else ".3g", **bounds, **look)

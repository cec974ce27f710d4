"""The practice notebook's controls and outputs. `desk` decides what they do."""

import uuid
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from course_utils.drills.drawing import MOST_STEPS
from course_utils.explorers import RERUN_FOOTNOTE, WIDGET_VIEW
from course_utils.practice import texts
from course_utils.practice.questions import Question

# Enter sends the text and then presses the main button. A text box's own "submit" can overtake
# its last letters on a slow connection. Other keys must not reach JupyterLab, where "d d" on a
# button would delete the cell.
_KEYBOARD_SCRIPT = """
window.statmlKeys ??= event => {
  const control = event.target, isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
  if (!control.closest?.('.statml-practice') || !isPlain || event.key === 'Escape') return;
  event.stopPropagation();
  if (event.key !== 'Enter' || control.matches('button')) return;
  event.preventDefault();
  if (event.repeat || event.isComposing || !control.closest('.statml-answers')) return;
  if (control.type === 'text') control.dispatchEvent(new Event('change', {bubbles: true}));
  const outputs = control.closest('.jp-OutputArea') ?? document;
  setTimeout(() => outputs.querySelector('.statml-main').click());
};
window.addEventListener('keydown', window.statmlKeys, true);
"""
_WIDE_LABEL = {"description_width": "6em"}


class Area:
    """An output that is replaced in place."""

    def __init__(self, mime_type: str = "text/markdown") -> None:
        self._mime_type = mime_type
        self._id = uuid.uuid4().hex
        self.text = ""

    def display(self) -> None:
        display(self._bundle(), raw=True, display_id=self._id)

    def show(self, text: str) -> None:
        if text != self.text:
            self.text = text
            display(self._bundle(), raw=True, display_id=self._id, update=True)

    def _bundle(self) -> dict[str, str]:
        return {self._mime_type: self.text or " "}


class Screen:
    def __init__(self) -> None:
        self.track, self.topic, self.kind = map(_menu, ("Track", "Topic", "Kind"))
        self.mock_button = _button()
        self.main_button = _button(button_style="primary").add_class("statml-main")
        self.solution_button = _button(description="Show the solution")
        self.skip_button = _button(description="Skip")
        self.back_button = _button(description="Previous question")
        self.question, self.labels, self.feedback, self.progress = Area(), Area(), Area(), Area()
        self.figure = Area("text/html")
        # The controls are kept from question to question, so that the keyboard's focus is too.
        names = [texts.answer_name(place) for place in range(MOST_STEPS)]
        self._boxes = list(map(_box, names))
        self._menus = list(map(_menu, names))
        self._ticks = [
            widgets.Checkbox(description=f"My argument has step {place + 1}", indent=False)
            for place in range(MOST_STEPS)
        ]
        self._inputs: list[Any] = []

    def display(self) -> None:
        inputs = [
            control for pair in zip(self._boxes, self._menus, strict=True) for control in pair
        ]
        buttons = [self.main_button, self.solution_button, self.skip_button, self.back_button]
        _display(widgets.VBox([self.track, self.topic, self.kind, self.mock_button]))
        for area in (self.question, self.figure, self.labels):
            area.display()
        _display(widgets.VBox(inputs).add_class("statml-answers"))
        self.feedback.display()
        ticks = widgets.VBox(self._ticks).add_class("statml-answers")
        _display(widgets.VBox([ticks, widgets.HBox(buttons)]))
        self.progress.display()
        display({"text/html": f"<script>{_KEYBOARD_SCRIPT}</script>{RERUN_FOOTNOTE}"}, raw=True)

    def put_up(self, question: Question, heading: str) -> None:
        """Show a question, with whatever the student has entered for it."""
        self.figure.show(texts.figure_html(question))
        self.question.show(texts.paragraphs(heading, question.version.prompt))
        self.labels.show(texts.what_to_find(question))
        self._inputs = []
        for place, blank in enumerate(question.version.blanks):
            control = self._menus[place] if blank.options else self._boxes[place]
            if blank.options:
                options = zip(texts.option_names(blank), blank.options, strict=True)
                control.options = [("", ""), *options]
            control.value = question.typed[place]
            self._inputs.append(control)
        show_only(self._inputs, among=[*self._boxes, *self._menus])
        for place, tick in enumerate(self._ticks):
            tick.value = any((question.ticks or [])[place : place + 1])

    def entered(self) -> list[str]:
        return [control.value for control in self._inputs]

    def ticked(self, steps: int) -> list[bool]:
        return [tick.value for tick in self._ticks[:steps]]

    def offer_ticks(self, steps: int) -> None:
        show_only(self._ticks[:steps], among=self._ticks)
        if steps:
            focus(self._ticks[0])

    def lock_answers(self, are_locked: bool) -> None:
        for control in self._inputs:
            control.disabled = are_locked

    def focus_answer(self, place: int = 0) -> None:
        focus(self._inputs[place] if self._inputs else self.main_button)


def show_only(shown: Sequence[Any], among: Sequence[Any]) -> None:
    for control in among:
        control.layout.display = None if control in shown else "none"


def focus(control: Any) -> None:
    # Colab has version 7 of ipywidgets, which cannot move the focus.
    if hasattr(control, "focus"):
        control.focus()


def on_click(button: Any, action: Callable[[], None]) -> None:
    button.on_click(lambda _button: action())


def on_change(menu: Any, action: Callable[[], None]) -> None:
    menu.observe(lambda _change: action(), "value")


def _menu(label: str) -> Any:
    return widgets.Dropdown(description=label, style=_WIDE_LABEL, layout={"width": "40em"})


def _box(label: str) -> Any:
    return widgets.Text(description=label, style=_WIDE_LABEL, continuous_update=False)


def _button(**look: str) -> Any:
    return widgets.Button(layout={"width": "13em"}, **look)


def _display(box: Any) -> None:
    box.add_class("statml-practice")
    # Made by hand, since versions 7 and 8 of ipywidgets have no display method in common.
    view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}
    display({WIDGET_VIEW: view, "text/plain": "Run this cell to get its controls."}, raw=True)

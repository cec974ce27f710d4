import sys

import ipywidgets
import pytest

from course_utils import explorers
from course_utils.explorers import Explorer, Slider, demo
from course_utils.plots import Picture, panels

WIDGET = "application/vnd.jupyter.widget-view+json"


@demo
def line(height):
    def draw(x):
        figure, (axes,) = panels(("x", "height"))
        axes.plot(height(x) * 2)
        return Picture(figure, f"<{height(x).sum():g}>")

    return Explorer(draw, {"x": Slider("x", 0, 5, 2, 1)})


@pytest.fixture
def shown(monkeypatch):
    bundles = []
    monkeypatch.setattr(explorers, "display", lambda bundle, **_: bundles.append(bundle))
    return bundles


def test_a_demo_says_what_it_waits_for(shown):
    def height(x): ...

    line(height)
    assert shown[0]["text/plain"].startswith("Waiting for `height`.")


def test_a_broken_answer_gives_a_note_and_no_traceback(shown):
    line(lambda x: 1 / 0)
    assert "ZeroDivisionError" in shown[0]["text/plain"]


@pytest.mark.parametrize("has_widgets", [True, False])
def test_there_is_always_a_still_picture_with_its_description(shown, monkeypatch, has_widgets):
    if not has_widgets:
        monkeypatch.setitem(sys.modules, "ipywidgets", None)
    line(lambda x: [x, x + 1])
    assert (WIDGET in shown[0]) == has_widgets
    assert shown[-1]["text/html"].startswith('<img alt="&lt;5&gt;" src="data:image/png;base64,')


def test_a_control_redraws_the_picture_and_a_crash_takes_its_place(shown):
    line(lambda x: [x, 6 // (3 - x)])
    row = ipywidgets.widget_serialization["from_json"](
        f"IPY_MODEL_{shown[0][WIDGET]['model_id']}", None
    )
    row.children[0].value = 1
    assert shown[-1]["text/plain"] == "<4>"
    row.children[0].value = 3
    assert "ZeroDivisionError" in shown[-1]["text/html"]
    assert "<img" not in shown[-1]["text/html"]

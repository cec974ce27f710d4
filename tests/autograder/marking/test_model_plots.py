"""TAs see what a model answer's code draws. Students and Gradescope do not."""

import base64
import re
from io import BytesIO

from matplotlib.image import imread

PLOT_QUESTION = """
# %% [markdown] question="centred_plot"
# Plot three centred values.

# %% tags=["answer"]
import matplotlib.pyplot as plt

plt.figure(figsize=(2, 1), facecolor="red")
plt.plot(centre(np.arange(3.0)))
plt.show()

# %% [markdown] tags=["answer"]
# The line passes through zero.

# %% [markdown] tags=["rubric"]
# - (1) Draws the line.
"""


def test_the_marking_page_shows_the_plot_and_no_export_has_it(ta, work, toy_copy):
    with (toy_copy / "p1_spread" / "notebook.py").open("a") as notebook:
        notebook.write(PLOT_QUESTION)
    ta.take_in({"ada/a.ipynb": work()}, course=toy_copy)
    (data,) = re.findall(r'png;base64,([^"]+)', ta.ask("question", "centred_plot")["model"])
    assert list(imread(BytesIO(base64.b64decode(data)))[0, 0]) == [1, 0, 0, 1]
    assert "<img" not in ta.ask("question")["model"]
    page = ta.feedback("ada", "--release", "answers")
    assert "passes through zero" in page and data not in page

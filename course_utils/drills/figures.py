"""Draw a drill's figure, for a printed page or a notebook."""

import html
import io

from course_utils.drills.drawing import Figure

WIDTH_INCHES, HEIGHT_INCHES = 2.7, 2.4
# The fixed salt gives the drawing the same ids, and so the same bytes, every time.
_STYLE = {"font.size": 9, "svg.hashsalt": "drill"}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


def figure_svg(figure: Figure) -> str:
    """Give an <svg> element of a fixed size, which a screen reader reads as its description."""
    # Imported late, since most questions have no figure.
    import matplotlib.figure
    import matplotlib.style

    drawing = io.StringIO()
    with matplotlib.style.context(["default", _STYLE]):
        canvas = matplotlib.figure.Figure((WIDTH_INCHES, HEIGHT_INCHES), layout="constrained")
        figure.draw(canvas.add_subplot())
        canvas.savefig(drawing, format="svg", metadata=_NO_METADATA)
    _, _, after_tag_name = drawing.getvalue().partition("<svg ")
    return f'<svg role="img" aria-label="{html.escape(figure.description)}" {after_tag_name}'

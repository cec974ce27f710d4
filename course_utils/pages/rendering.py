"""Fill a template, to make one file that needs no network and runs no script."""

import base64
from functools import cache
from pathlib import Path

import jinja2

from course_utils.notebook_file.manifest import points_text

_FOLDER = Path(__file__).parent
STYLE = (_FOLDER / "content.css").read_text(encoding="utf-8")


@cache
def _maths_font() -> str:
    return base64.b64encode((_FOLDER / "font" / "latinmodern-math.woff2").read_bytes()).decode()


def page_templates(*more_folders: Path) -> jinja2.Environment:
    """Load the templates here, and any in other folders that extend them."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*more_folders, _FOLDER / "templates"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.globals.update(style=STYLE, maths_font=_maths_font)
    templates.filters["points"] = points_text
    return templates

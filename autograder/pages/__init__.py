"""What every web page here shares: one look, typeset maths, and safe display of students' text."""

from pathlib import Path
from typing import Any

import jinja2

STYLE = (Path(__file__).parent / "content.css").read_text(encoding="utf-8")
_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
_ENVIRONMENT.globals["style"] = STYLE
_ENVIRONMENT.filters["number"] = lambda value: "–" if value is None else f"{value:g}"


def render_page(template: str, **values: Any) -> str:
    """One file, which needs no network and runs no script."""
    return _ENVIRONMENT.get_template(template).render(**values)

"""Render the text that the build adds to every course, from the Jinja templates beside this."""

from pathlib import Path
from typing import Any

import jinja2

from course_utils.notebook_file.manifest import points_text
from course_utils.packages import OFFERED

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
_ENVIRONMENT.filters["points"] = points_text
_ENVIRONMENT.globals["packages"] = OFFERED


def render(template: str, **values: Any) -> str:
    return _ENVIRONMENT.get_template(template).render(**values)

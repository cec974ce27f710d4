"""The pages that staff tools write. `render_page` fills one of the files in templates/.

`mark_text` words what both the marking page and the feedback show.
"""

from pathlib import Path
from typing import Any

from course_utils.pages.rendering import page_templates


def rounded(value: float) -> float:
    """Round to the two decimals that pages show. Adding 0 turns −0 into 0."""
    return round(value, 2) + 0


def number_text(value: float | None) -> str:
    return "–" if value is None else f"{rounded(value):g}"


def signed_text(value: float) -> str:
    return f"{rounded(value):+g}"


_TEMPLATES = page_templates(Path(__file__).parent / "templates")
_TEMPLATES.filters.update(number=number_text, signed=signed_text)


def render_page(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(**values)

"""Turn a notebook file's bytes into cells, however an editor saved it.

Nothing is validated beyond what is used: a strict schema would refuse notebooks that open well.
"""

import json
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from course_utils.notebook_file.markers import PACKED_FILES


class Unreadable(Exception):
    """A file is not a readable notebook. The message completes "the file ...", with a remedy."""


class Image(NamedTuple):
    name: str
    media_type: str
    base64: str


class Output(NamedTuple):
    """One thing that a code cell showed. A picture's content is base 64, or SVG's own text."""

    media_type: str
    content: str


@dataclass(frozen=True)
class Cell:
    """A notebook's cell. `kind` is "code", "markdown" or "raw"."""

    kind: str
    source: str
    id: str = ""
    attachments: tuple[Image, ...] = ()
    # The plain text of a code cell's last saved result.
    result: str = ""
    # All that a code cell showed when it was saved, in order.
    outputs: tuple[Output, ...] = ()


# The most characters that are kept of a stretch of plain output.
MOST_PRINTED = 5_000
PLAIN, HTML, MARKDOWN, LATEX = "text/plain", "text/html", "text/markdown", "text/latex"
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml")
# An output may be saved in several forms. The first of these that it has is kept.
_BEST_FORMS = (*_PICTURES, HTML, MARKDOWN, LATEX, "application/pdf", PLAIN)
# JupyterLab cannot open any of these files, so no remedy may start there.
_WRONG_FILE = "Hand in the .ipynb file that you worked in."
_RESTORE = (
    "Hand in the notebook again. If your own copy does not open either, look for an earlier "
    "one in the hidden folder .ipynb_checkpoints beside it."
)
_SAVE_AS_UTF_8 = (
    "Open it in a plain text editor, and save it with the encoding UTF-8. Check that the notebook "
    "opens, then hand it in again."
)
_RESOLVE = (
    "Open it in a plain text editor. At each conflict keep one of the two versions, and delete "
    "the other and the lines that start with <<<<<<<, ======= and >>>>>>>. Check that the "
    "notebook opens, then hand it in again."
)


def read_cells(data: bytes) -> list[Cell]:
    return [read_cell(cell) for cell in stored_cells(read_document(data))]


def stored_cells(document: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a notebook's cells as its file holds them."""
    cells = document.get("cells")
    sheets = document.get("worksheets")
    if isinstance(sheets, list):  # nbformat 3
        cells = [cell for sheet in _mappings(sheets) for cell in _mappings(sheet.get("cells"))]
    if not isinstance(cells, list):
        raise Unreadable(f"is JSON, but not a notebook. {_WRONG_FILE}")
    return _mappings(cells)


def read_document(data: bytes) -> dict[str, Any]:
    try:
        return _mapping(json.loads(data, strict=False))
    except (ValueError, RecursionError) as error:
        raise Unreadable(_why_not_json(data, error)) from None


def metadata_of(document_or_cell: dict[str, Any]) -> dict[str, Any]:
    return _mapping(document_or_cell.get("metadata"))


def _why_not_json(data: bytes, error: Exception) -> str:
    start = data[:200].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if not start:
        return f"is empty. {_RESTORE}"
    if start.startswith(b"%PDF"):
        return f"is a PDF, not a notebook. {_WRONG_FILE}"
    if b"<<<<<<< " in data and b"\n>>>>>>> " in data:
        return f"holds git conflict markers. {_RESOLVE}"
    if start.startswith(b"<"):
        return f"is a web page (HTML), not a notebook. {_WRONG_FILE}"
    if not start.startswith(b"{"):
        return f"is not a notebook. {_WRONG_FILE}"
    if isinstance(error, UnicodeDecodeError) and data.rstrip().endswith(b"}"):
        return f"is not in the encoding UTF-8. {_SAVE_AS_UTF_8}"
    return f"is cut short or damaged. {_RESTORE}"


def _mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _mappings(items: object) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []


def _text(value: object) -> str:
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    # JSON can spell half a surrogate pair, which no later step could encode.
    text = text.encode(errors="replace").decode()
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _image(name: str, bundle: object) -> Image | None:
    """Return the first picture in a MIME bundle, which may hold one picture in several forms."""
    for kind, data in _mapping(bundle).items():
        if kind.startswith(("image/", "application/pdf")):
            return Image(_text(name), _text(kind), _text(data))
    return None


def _best_form(output: dict[str, Any]) -> Output:
    if "ename" in output:
        return Output(PLAIN, f"{_text(output['ename'])}: {_text(output.get('evalue'))}\n")
    bundle = output.get("data")
    if not isinstance(bundle, dict):
        return Output(PLAIN, _text(output.get("text")))
    for media_type in _BEST_FORMS:
        content = _text(bundle.get(media_type))
        if content:
            return Output(media_type, f"{content}\n" if media_type == PLAIN else content)
    return Output(PLAIN, "")


def _shown(outputs: list[dict[str, Any]]) -> tuple[Output, ...]:
    """Keep each output in its best form. Plain text is joined up, and cut short if it is long."""
    shown: list[Output] = []
    for is_plain, group in groupby(map(_best_form, outputs), lambda o: o.media_type == PLAIN):
        if not is_plain:
            shown += group
            continue
        text = "".join(output.content for output in group)
        if text:
            shown.append(Output(PLAIN, text[:MOST_PRINTED]))
    return tuple(shown)


def read_cell(cell: dict[str, Any]) -> Cell:
    outputs = _mappings(cell.get("outputs"))
    bundles = _mappings([output.get("data") for output in outputs])
    images = [_image(name, bundle) for name, bundle in _mapping(cell.get("attachments")).items()]
    source = _text(cell.get("source", cell.get("input")))  # nbformat 3 calls it "input".
    return Cell(
        kind=_text(cell.get("cell_type")),
        source=PACKED_FILES.sub("", source),
        id=_text(cell.get("id")),
        attachments=tuple(filter(None, images)),
        result=_text(bundles[-1].get("text/plain")) if bundles else "",
        outputs=_shown(outputs),
    )

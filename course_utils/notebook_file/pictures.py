"""Say which of a notebook's pictures a TA's page can draw. The hand-in warns of the others."""

import base64
import re
from collections.abc import Iterator
from urllib.parse import unquote

from course_utils.notebook_file.reading import HTML, MARKDOWN, Cell, Image

# Colab, and some other editors, put a pasted picture into the text in this form.
DATA_URL = re.compile(r"data:((?:image|application)/[\w+.-]+);base64,([A-Za-z0-9+/=]+)")
_ADDRESS = re.compile(r"""!\[[^\]]*\]\(<?([^)"'>]+)|<img\s[^>]*src=["']([^"']+)""")
_SVG_NAMESPACES = {
    "xmlns": "http://www.w3.org/2000/svg",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
}
_NOT_DRAWN = "HEIC, TIFF or PDF"
# How each type of file begins. A picture's declared type is often wrong, as in "image/jpg".
_SIGNATURES = {
    "image/png": rb"\x89PNG",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8",
    "image/webp": rb"RIFF....WEBP",
    "image/avif": rb"....ftypavif",
    "image/bmp": rb"BM",
    "image/svg+xml": rb"(\xef\xbb\xbf)?\s*<",
    _NOT_DRAWN: rb"....ftyp|II\*\0|MM\0\*|%PDF",
}


def drawable_url(image: Image) -> str:
    """Return a `data:` URL for the picture, or nothing if browsers cannot draw its type."""
    if "<svg" in image.base64:
        return _svg_url(image.base64)
    data = "".join(image.base64.split())
    if not re.fullmatch(r"[A-Za-z0-9+/]{2,}={0,2}", data):
        return ""
    # Filled up with zeros, so that the start decodes however short the data is.
    start = base64.b64decode(data[:40].rstrip("=").ljust(40, "A"))
    kinds = (kind for kind, pattern in _SIGNATURES.items() if re.match(pattern, start, re.S))
    declared_kind = image.media_type.lower().replace("jpg", "jpeg")
    kind = next(kinds, declared_kind)
    return f"data:{kind};base64,{data}" if kind in _SIGNATURES and kind != _NOT_DRAWN else ""


def _svg_url(text: str) -> str:
    """Encode SVG that was saved as text. As a picture, it can neither run nor load anything."""
    # Inside HTML it needs no namespace, but as a file it does.
    for name, address in _SVG_NAMESPACES.items():
        if f"{name}=" not in text:
            text = text.replace("<svg", f'<svg {name}="{address}"', 1)
    return f"data:image/svg+xml;base64,{base64.b64encode(text.strip().encode()).decode()}"


def pictures_in(cell: Cell) -> list[Image]:
    """List the pictures that were pasted into a cell."""
    in_text = (Image("a pasted picture", *parts) for parts in DATA_URL.findall(cell.source))
    return [*cell.attachments, *in_text]


def addresses_outside(cell: Cell) -> Iterator[str]:
    """Yield the address of each picture that a cell shows, but does not hold."""
    attached = {unquote(image.name) for image in cell.attachments}
    texts = [cell.source] if cell.kind == "markdown" else []
    texts += [output.content for output in cell.outputs if output.media_type in (HTML, MARKDOWN)]
    for link in _ADDRESS.finditer("\n".join(texts)):
        address = unquote(link[1] or link[2]).strip()
        if not address.startswith("data:") and address.removeprefix("attachment:") not in attached:
            yield address

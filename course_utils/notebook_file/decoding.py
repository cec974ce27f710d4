"""Turn the bytes of a notebook or a table into text."""

import json
from typing import NamedTuple

# Any bytes are valid Latin-1, so there is always a result.
_CODE_PAGES = ("cp1252", "latin_1")


class Decoded(NamedTuple):
    """A file's text. If `is_guess`, the file is not Unicode and was read as Western European."""

    text: str
    is_guess: bool


def decode(data: bytes) -> Decoded:
    """Read bytes as UTF-8, UTF-16 or UTF-32 if they are valid as such, and else as cp1252."""
    from charset_normalizer import from_bytes

    encodings = [json.detect_encoding(data).removesuffix("-sig"), *_CODE_PAGES]
    # With no sample to judge, the library cannot turn down a good file for its maths or base64.
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=encodings, preemptive_behaviour=False
    )[0]
    return Decoded(str(match), match.encoding in _CODE_PAGES)

"""Tell which prompt is which, though a correction or a student may have changed some words."""

import base64
import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import product
from pathlib import Path
from urllib.parse import unquote

from autograder.otter_assignments.notebooks.parts import Part
from course_utils.notebook_file.pictures import drawable_url
from course_utils.notebook_file.reading import Image

# The address of a picture, after the Markdown or HTML that leads up to it.
_PICTURE = re.compile(r"""(!\[[^\]]*\]\(|<img\s[^>]*?src=["'])([^)"']+)""")
_LARGEST_PICTURE = 2**20
# Two prompts are one if they share this much of the shorter one's words.
_SHARE_ALIKE = 0.6


def words_of(prompt: str) -> list[str]:
    return _PICTURE.sub(r"\1", prompt).split()


def pair_prompts(known: Sequence[str], found: Sequence[str]) -> dict[int, int]:
    """Give the place of each known prompt among those found, if it is there."""
    known_words, found_words = list(map(words_of, known)), list(map(words_of, found))
    if known_words == found_words:
        return {place: place for place in range(len(known))}
    candidates = []
    for (ours, our_words), (theirs, their_words) in product(
        enumerate(known_words), enumerate(found_words)
    ):
        matcher = SequenceMatcher(None, our_words, their_words, autojunk=False)
        shared = sum(block.size for block in matcher.get_matching_blocks())
        shorter = min(len(our_words), len(their_words))
        if our_words == their_words or shared >= _SHARE_ALIKE * shorter > 0:
            candidates.append((-matcher.ratio(), abs(ours - theirs), ours, theirs))
    pairs: dict[int, int] = {}
    # The most alike go first, and then the nearest.
    for _, _, ours, theirs in sorted(candidates):
        if ours not in pairs and theirs not in pairs.values():
            pairs[ours] = theirs
    return pairs


def with_pictures(text: str, part: Part, given: Path) -> str:
    """Put a text's pictures inside it, from a part's cells or from the assignment's files."""
    cells = (*part.prompt, *part.answer)
    attached = {f"attachment:{image.name}": image for cell in cells for image in cell.attachments}

    def inlined(link: re.Match[str]) -> str:
        address = unquote(link[2])
        image = attached.get(address) or _given_picture(address, given)
        return link[1] + ((image and drawable_url(image)) or link[2])

    return _PICTURE.sub(inlined, text)


def _given_picture(address: str, given: Path) -> Image | None:
    # The address may be a student's, so it is only compared with the names that are there.
    files = {file.relative_to(given).as_posix(): file for file in given.rglob("*")}
    file = files.get(address.removeprefix("./"))
    if not file or not file.is_file() or file.stat().st_size > _LARGEST_PICTURE:
        return None
    return Image(address, "", base64.b64encode(file.read_bytes()).decode())

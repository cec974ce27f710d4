"""Read one cell of a roster, as people and spreadsheets write it, or raise a ValueError."""

import re
from collections.abc import Sequence
from itertools import combinations

from autograder.text import normalized, words_and_numbers

_YES = ("yes", "y", "x", "true", "1", "ex", "excused")
_NO = ("", "no", "n", "false", "0", "-")
# An id is kept as text with ="007", '007 or #007. A spreadsheet makes a number of it with 7.0.
_DISGUISED_ID = re.compile(r"""="(.*)"|'?#(.*)|'(.*)|(\d+)[.,]0""")


def read_id(text: str) -> str:
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text, re.I):
        raise ValueError(f"a spreadsheet has rounded the id {text}. Format the ids as text.")
    match = _DISGUISED_ID.fullmatch(text)
    return "".join(match.groups(default="")) if match else text


def read_track(text: str, tracks: Sequence[str]) -> str:
    """Find the track that a cell gives, exactly or among other words, as "Stat 154" does."""
    if not text or text in tracks:
        return text
    words = words_and_numbers(text)
    spans = combinations(range(len(words) + 1), 2)
    phrases = {normalized("".join(words[start:end])) for start, end in spans}
    named = [track for track in tracks if normalized(track) in phrases]
    # "154H" names 154 as well, but only as a part of itself.
    named = [track for track in named if not any(_is_part(track, other) for other in named)]
    if len(named) == 1:
        spelling = normalized(named[0])
        others = [normalized(track) for track in tracks if track != named[0]]
        # "154 Honours" may well mean 154H.
        starts_another = any(other.startswith(spelling) for other in others)
        if normalized(text).endswith(spelling) or not starts_another:
            return named[0]
    raise ValueError(f"the track {text!r} is not one of {', '.join(tracks)}.")


def _is_part(track: str, other: str) -> bool:
    return normalized(track) != normalized(other) and normalized(track) in normalized(other)


def read_days(text: str, heading: str) -> float:
    match = re.fullmatch(r"\+?(\d{1,3}(?:[.,]\d{1,2})?)(?: ?(?:d|days?))?", text, re.I)
    if not match and text.casefold() not in _NO:
        raise ValueError(f"the {heading} {text!r} is not a number of days, such as 2 or 1.5.")
    return float(match[1].replace(",", ".")) if match else 0


def read_excusal(text: str) -> bool:
    if text.casefold() not in _YES + _NO:
        raise ValueError(
            f"write yes or no under `excused`, not {text!r}. To excuse one problem, name it in a "
            "column headed `excused problems`."
        )
    return text.casefold() in _YES


def read_notebooks(text: str, notebooks: Sequence[str]) -> tuple[str, ...]:
    """Find the problems that a cell lists, each by its notebook's name or by its number."""
    if text.casefold() in ("", "no", "none", "-"):
        return ()
    listed = re.sub(r"(?i)\b(problems?|and)\b", " ", text).strip()
    return tuple(_notebook_named(word, notebooks) for word in re.split(r"[\s,;/&+]+", listed))


def _notebook_named(word: str, notebooks: Sequence[str]) -> str:
    wanted = _without_zeros(word.removesuffix(".ipynb"))
    matches = [
        name
        for name in notebooks
        if wanted in (_without_zeros(name), _without_zeros(name.partition("_")[0]))
    ]
    if len(matches) != 1:
        raise ValueError(f"the problem {word!r} is not one of {', '.join(notebooks)}.")
    return matches[0]


def _without_zeros(name: str) -> str:
    """Spell p02_roc as 2_roc, since a spreadsheet turns 02 into 2."""
    return re.sub(r"^p?0*(?=\d)", "", name.casefold())

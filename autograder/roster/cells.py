"""Read one cell of a roster, as people and spreadsheets write it, or raise a ValueError."""

import re
from collections.abc import Sequence

from autograder.text import normalized

_YES, _NO = ("yes", "y", "x", "true", "1", "ex", "excused"), ("", "no", "n", "false", "0", "-")


def read_id(text: str) -> str:
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text, re.I):
        raise ValueError(f"a spreadsheet has rounded the id {text}. Format the ids as text.")
    # Spreadsheets keep an id as text with ="007" or '007, and make a number of it with 7.0.
    # Brightspace writes #007.
    found = re.fullmatch(r"""="(.*)"|'?#(.*)|'(.*)|(\d+)[.,]0""", text)
    return found[found.lastindex or 0] if found else text


def read_track(text: str, tracks: Sequence[str]) -> str:
    """Find the track that a cell gives, exactly or among other words, as "Stat 154" does."""
    if not text or text in tracks:
        return text
    words = re.findall(r"\d+|[^\W\d]+", text)
    phrases = {normalized("".join(words[a:b])) for b in range(len(words) + 1) for a in range(b)}
    named = {track: normalized(track) for track in tracks if normalized(track) in phrases}
    # "154H" names 154 as well, but only as a part of itself.
    found = [t for t, own in named.items() if not any(own in o for o in named.values() if o != own)]
    if len(found) == 1:
        own = named[found[0]]
        # "154 Honours" may well mean 154H.
        has_longer_twin = any(normalized(t).startswith(own) for t in tracks if t != found[0])
        if normalized(text).endswith(own) or not has_longer_twin:
            return found[0]
    raise ValueError(f"the track {text!r} is not one of {', '.join(tracks)}.")


def read_days(text: str, heading: str) -> float:
    found = re.fullmatch(r"\+?(\d{1,3}(?:[.,]\d{1,2})?)(?: ?(?:d|days?))?", text, re.I)
    if not found and text.casefold() not in _NO:
        raise ValueError(f"the {heading} {text!r} is not a number of days, such as 2 or 1.5.")
    return float(found[1].replace(",", ".")) if found else 0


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
    found = []
    for word in re.split(r"[\s,;/&+]+", re.sub(r"(?i)\b(problems?|and)\b", " ", text).strip()):
        wanted = _without_zeros(word.removesuffix(".ipynb"))
        named = [n for n in notebooks if wanted in map(_without_zeros, (n, n.partition("_")[0]))]
        if len(named) != 1:
            raise ValueError(f"the problem {word!r} is not one of {', '.join(notebooks)}.")
        found += named
    return tuple(found)


def _without_zeros(name: str) -> str:
    """Spell p02_roc as 2_roc, since a spreadsheet turns 02 into 2."""
    return re.sub(r"^p?0*(?=\d)", "", name.casefold())

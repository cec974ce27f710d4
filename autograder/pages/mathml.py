"""LaTeX as MathML, which browsers typeset without a script."""

import re
import unicodedata

from latex2mathml.converter import convert

# latex2mathml knows these only under other names.
_SPELLINGS = {"{aligned}": "{align*}", r"\arg": r"\operatorname{arg}"}
# Browsers space these as binary operators, or not at all, where TeX does otherwise.
_SPACING = {
    r"<m[io]>(?:~|&#x0007E;)</m[io]>": "<mo>&#x0223C;</mo>",
    r"<mo( stretchy=.true. fence| minsize|[^>]*>&#x(?:0007C|02016|0221E|0002F|022A4);)": (
        r'<mo lspace="0" rspace="0"\1'
    ),
    r"<mo[^>]*>([a-zA-Z]{2,})</mo>|<mi>(log|ln|exp)</mi>": (
        r'<mo lspace=".12em" rspace=".12em">\1\2</mo>'
    ),
    r"(&#x(?:0003D|00028|0002C|0005B|02192);</mo>)<mo>(&#x02212;)": r'\1<mo form="prefix">\2',
}
_STYLED = re.compile(r'<(m[in]) mathvariant="(bold|script|double-struck)">(\w)</')


def _styled_character(found: re.Match[str]) -> str:
    """Chromium ignores `mathvariant`, but Unicode has these letters."""
    tag, style, character = found.groups()
    name = unicodedata.name(character).removeprefix("LATIN ").replace("LETTER ", "")
    for prefix in ("MATHEMATICAL ", ""):
        try:
            return f"<{tag}>{unicodedata.lookup(f'{prefix}{style.upper()} {name}')}</"
        except KeyError:
            continue
    return found[0]


def to_mathml(latex: str, block: bool) -> str:
    spelled = latex
    for usual, known in _SPELLINGS.items():
        spelled = spelled.replace(usual, known)
    try:
        markup = convert(spelled, display="block" if block else "inline")
    except Exception as error:
        raise ValueError(f"cannot typeset {latex!r} ({type(error).__name__})") from error
    if unknown := re.search(r"<mi>(\\[a-zA-Z]+)</mi>", markup):
        raise ValueError(f"cannot typeset {unknown[1]} in {latex!r}. Spell it another way.")
    for pattern, replacement in _SPACING.items():
        markup = re.sub(pattern, replacement, markup)
    return _STYLED.sub(_styled_character, markup)

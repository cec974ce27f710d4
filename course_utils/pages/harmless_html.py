"""Keep only the HTML that can neither run, nor load anything, nor cover the page around it."""

import re

import nh3

_TEXT_TAGS = set(
    "b big blockquote br caption center code dd del details div dl dt em font h1 h2 h3 h4 h5 h6 "  # noqa: SIM905
    "hr i ins kbd li mark ol p pre s small span strike strong sub summary sup table tbody td "
    "tfoot th thead tr tt u ul".split()
)
_TEXT_ATTRIBUTES = {"align", "color", "colspan", "rowspan", "start", "style"}
_TEXT_STYLES = {"background-color", "color", "font-style", "font-weight", "text-align"}
_MATHS_TAGS = set(
    "math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover "  # noqa: SIM905
    "mmultiscripts mprescripts mtable mtr mtd mstyle mpadded mphantom span wbr b i code".split()
)
_MATHS_ATTRIBUTES = set(
    "accent accentunder class depth display displaystyle form height largeop linethickness lspace "  # noqa: SIM905
    "mathsize mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy "
    "style symmetric voffset width".split()
)
_MATHS_STYLES = {"color", "justify-items", "margin-left", "math-shift", "text-align"} | {
    f"{kind}-{side}"
    for kind in ("border", "padding")
    for side in ("top", "right", "bottom", "left")
}
# Words, colours and lengths, but no address and no long step backwards.
_VALUE = re.compile(r"(?:rgba?\([\d\s,.%]*\)|(?!-\d\d)[\w\s#.%:;-])*+")
# Every attribute must have a value, or the middle of "a<b and b>c" would pass for a tag.
_TAG_OR_BRACKET = re.compile(
    rf"""<!--(?:(?!<!--).)*?-->
    | </?(?:{"|".join(_TEXT_TAGS)}) (?:\s+[\w-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*+ \s*/?>
    | <""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)


def _value_if_harmless(_tag: str, _attribute: str, value: str) -> str | None:
    return value if _VALUE.fullmatch(value) else None


clean_text = nh3.Cleaner(
    tags=_TEXT_TAGS,
    attributes={"*": _TEXT_ATTRIBUTES},
    attribute_filter=_value_if_harmless,
    filter_style_properties=_TEXT_STYLES,
    # A sheet of paper cannot be unfolded.
    set_tag_attribute_values={"details": {"open": ""}},
).clean
clean_maths = nh3.Cleaner(
    tags=_MATHS_TAGS,
    attributes={"*": _MATHS_ATTRIBUTES},
    attribute_filter=_value_if_harmless,
    filter_style_properties=_MATHS_STYLES,
).clean


def escape_other_tags(markup: str) -> str:
    """Turn into text the tags that `clean_text` would drop, so that they can still be read."""
    return _TAG_OR_BRACKET.sub(lambda match: "&lt;" if match[0] == "<" else match[0], markup)

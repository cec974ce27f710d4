"""Adjust the converter's MathML where Chromium would not draw it as TeX does."""

from xml.etree.ElementTree import Element, SubElement

# Chromium loses these marks at some sizes, or never stretches them. The style sheet draws them.
_DRAWN = {
    ("mover", "\N{COMBINING LOW LINE}"): "top",
    ("munder", "\N{COMBINING LOW LINE}"): "bottom",
    ("mover", "\N{COMBINING CIRCUMFLEX ACCENT}"): "hat",
    ("mover", "~"): "tilde",
}
# Chromium sets a combining accent to the left of its letter.
_SPACING_ACCENTS = {"\N{COMBINING RIGHT ARROW ABOVE}": "→", "\N{COMBINING THREE DOTS ABOVE}": "…"}
_PRIMES = set("′″‴⁗")
_BRACKETS = set("()[]{}⟨⟩|‖⌊⌋⌈⌉")
_TALL = ("mfrac", "mtable", "munder", "munderover", "msqrt", "mroot")
_BARELY_BIGGER = "1.2em"


def adjust(formula: Element) -> None:
    for node in list(formula.iter()):
        if node.tag == "menclose":
            node.tag = "mrow"
        elif node.get("accent") or node.get("accentunder"):
            _adjust_accent(node)
        elif node.tag == "mo" and node.text in _PRIMES:
            node.set("class", "prime")
        _unstretch_brackets(node)


def _adjust_accent(node: Element) -> None:
    mark = node[-1]
    notation = _DRAWN.get((node.tag, mark.text or ""))
    if notation:
        node.tag = "mrow"
        node.attrib = {"notation": notation}
        node.remove(mark)
        SubElement(node, "mrow", {"class": "accent"})
    elif mark.text in _SPACING_ACCENTS:
        mark.text = _SPACING_ACCENTS[mark.text]
        mark.attrib = {"stretchy": "false", "mathsize": "60%"}


def _unstretch_brackets(row: Element) -> None:
    """Stop needless stretching, since Chromium leaves room for a bracket's largest size."""
    for node in filter(stretches, row):
        if node.get("minsize") == _BARELY_BIGGER:
            node.attrib.update(stretchy="false", mathsize="115%")
        elif "minsize" not in node.attrib and not any(map(_is_tall, row.iter())):
            node.set("stretchy", "false")


def stretches(node: Element) -> bool:
    return node.tag == "mo" and node.text in _BRACKETS and node.get("stretchy") != "false"


def _is_tall(node: Element) -> bool:
    return node.tag in _TALL or node.text in ("∫", "∑", "∏") or "minsize" in node.attrib

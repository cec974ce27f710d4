"""Keep a formula within a sheet's width. Browsers never break one, and no script may measure it.

A long formula is cut into pieces that wrap like words. A piece that is still too wide is shrunk.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

from course_utils.pages.maths_drawing import stretches

# In ems. The line is that of an A4 sheet, less an indent.
_LINE, _LONGEST_INLINE = 42, 18
_SCRIPT_SCALE = 0.75
_RELATION = re.compile("[=<>≠≤≥≈≡∼≃∝∈∉⊂⊆←-⇿⟵-⟿]")
_NARROW = set("()[]|.,;:!'′fijlrt\N{NO-BREAK SPACE}")
_WIDE = set("mwMW∑∏∫∞")


def fitted_pieces(formula: Element) -> list[Element]:
    """Split a formula into one or more <math> elements, to be set side by side."""
    is_block = formula.get("display") == "block"
    if _width(formula) <= (_LINE if is_block else _LONGEST_INLINE):
        return [formula]
    style = {"displaystyle": "true"} if is_block else {}
    while len(formula) == 1 and _is_plain(formula[0]):
        formula = formula[0]
        style |= formula.attrib
    runs = _cut(_ungrouped(formula))
    if is_block and len(runs) == 1:
        style["display"] = "block"
    pieces = []
    for place, run in enumerate(runs):
        piece = Element("math", style)
        # Without something before it, a leading sign would be spaced as a prefix.
        SubElement(piece, "mrow").extend([Element("mi"), *run] if place else run)
        width = _width(piece)
        if width > _LINE:
            piece[0].set("mathsize", f"{100 * _LINE / width:.1f}%")
        pieces.append(piece)
    return pieces


def _is_plain(row: Element) -> bool:
    """Tell whether a node is a row that may be split: nothing is drawn around all of it."""
    is_bracketed = any(stretches(node) and "minsize" not in node.attrib for node in row)
    return row.tag == "mrow" and "notation" not in row.attrib and not is_bracketed


def _ungrouped(row: Element) -> list[Element]:
    """List a row's nodes, taking apart each group or text that would not fit on a line."""
    nodes = []
    for node in row:
        is_long = _width(node) > _LINE
        if is_long and _is_plain(node) and not node.attrib:
            nodes += _ungrouped(node)
        elif is_long and node.tag == "mtext" and not len(node):
            for word in re.findall(r"\s*\S+\s*", node.text or ""):
                word_node = Element("mtext", node.attrib)
                word_node.text = word
                nodes.append(word_node)
        else:
            nodes.append(node)
    return nodes


def _cut(nodes: list[Element]) -> list[list[Element]]:
    """Cut at relations and wide spaces. If need be, cut at signs, then commas, then anywhere."""
    runs = _split(nodes, _between_statements)
    for may_cut in (_before_sign, _after_comma, lambda *_: True):
        shorter = []
        for run in runs:
            is_too_long = sum(map(_width, run)) > _LINE
            shorter += _split(run, may_cut) if is_too_long else [run]
        runs = shorter
    return runs


def _split(run: list[Element], may_cut: Callable[[Element, Element], bool]) -> list[list[Element]]:
    parts = [run[:1]]
    for before, node in pairwise(run):
        if may_cut(before, node):
            parts.append([])
        parts[-1].append(node)
    return parts


def _between_statements(before: Element, node: Element) -> bool:
    is_relation = node.tag == "mo" and bool(_RELATION.fullmatch(node.text or ""))
    return is_relation or (before.tag == "mspace" and _width(before) >= 1)


def _before_sign(_before: Element, node: Element) -> bool:
    return node.text in ("+", "−") and node.get("lspace") != "0"


def _after_comma(before: Element, _node: Element) -> bool:
    return before.text == ","


def _width(node: Element) -> float:
    """Estimate a node's width in ems, erring on the wide side."""
    widths = [_width(child) for child in node] if node.tag != "mtable" else []
    match node.tag:
        case "mtable":
            columns: dict[int, float] = {}
            for row in node:
                for place, cell in enumerate(row):
                    columns[place] = max(columns.get(place, 0), _width(cell) + 0.8)
            return sum(columns.values())
        case "msub" | "msup" | "msubsup":
            return widths[0] + _SCRIPT_SCALE * max(widths[1:])
        case "munder" | "mover" | "munderover":
            return max(widths[0], _SCRIPT_SCALE * max(widths[1:]))
        case "mfrac":
            return max(widths) + 0.25
        case "msqrt" | "mroot":
            return sum(widths) + 1
        case "mspace":
            ems = re.fullmatch(r"(\d*\.?\d+)em", node.get("width", ""))
            return float(ems[1]) if ems else 0.5
    return sum(widths) + sum(map(_letter_width, node.text or "")) + _spacing(node)


def _letter_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Cf", "Mn"):  # Invisible, or an accent.
        return 0
    if letter in _NARROW:
        return 0.42
    if letter in _WIDE or "⟵" <= letter <= "⟿":
        return 1.05 if letter.isascii() else 1.4
    return 0.56 if letter.islower() or letter.isdigit() else 0.82


def _spacing(node: Element) -> float:
    if stretches(node):
        return 0.35
    if node.tag != "mo" or node.get("lspace") == "0" or node.text in list("()[]{}"):
        return 0
    return 0.2 if node.text == "," else 0.5

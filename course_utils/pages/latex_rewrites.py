"""Rewrite the LaTeX that MathJax accepts, that math-core does not, and that no macro can mend."""

import re
import unicodedata

from course_utils.pages.latex_tokens import Reader, latex_of, tokens_of

# The converter recurses, as deep as once for each command, and overflowing its stack is fatal.
_DEEPEST = 400
_DEPTH_OF_A_GROUP = 4
_LONGEST_TAG = 200
# Closes a whole formula, as a brace closes a group.
_END = ""
# The converter's time doubles with each bracket that is never closed, unless it is in a group.
_MOST_BARE_BRACKETS = 8
_OPENING = re.compile(
    r"[⌜⌞⎰]|\\(\{|[ul]lcorner|ll?([aA]ng(le)?|[bB]rac(e|k|ket)|[vV]ert|ceil|floor|group|moustache"
    r"|paren(thesis)?))"
)
_TAKES_AN_OPTION = re.compile(r"\\(sqrt|cfrac|x[a-zA-Z]{6,})")
_TEXT_COMMANDS = {r"\text", r"\textrm", r"\textbf", r"\textit", r"\texttt", r"\textsf", r"\emph"}
_SIZED = re.compile(r"\\(left|middle|right|[bB]igg?[lmr]?)")
_ANGLES = {"<": r"\langle", r"\lt": r"\langle", ">": r"\rangle", r"\gt": r"\rangle"}
_PLAIN_IN_TEXT = {"_": r"\_", "&": r"\&", "#": r"\#", "^": r"\textasciicircum"}
_ROW_GAP = re.compile(r"\[ ?-?[\d.]+ ?[a-z]{2} ?\]")


class Rewriter:
    """Rewrites one formula. `labels` maps each \\label so far to its tag, and gains this one's."""

    def __init__(self, block: bool, labels: dict[str, str]) -> None:
        self._block, self._labels = block, labels
        self._depth = self._brackets = 0
        self._tag = self._label = ""

    def formula(self, tokens: list[str]) -> str:
        return self._maths(tokens) + self._pending_tag()

    def _maths(self, tokens: list[str]) -> str:
        return self._lines(Reader([*tokens, _END]), _END)

    def _lines(self, reader: Reader, closer: str) -> str:
        """Stack the lines of something that is no table, which the converter would run together."""
        rows = [row for row in self._rows(reader, closer) if row.strip()]
        return _table("gathered", rows) if len(rows) > 1 else "".join(rows)

    def _rows(self, reader: Reader, closer: str) -> list[str]:
        """Rewrite the tokens up to `closer`, and split them at each line break."""
        rows = [""]
        outside = self._depth
        self._deepen(_DEPTH_OF_A_GROUP)
        for token in iter(reader.take, closer):
            if token == r"\\":
                _skip_row_gap(reader)
                rows[-1] += self._pending_tag()
                rows.append("")
                self._depth = outside + _DEPTH_OF_A_GROUP
            else:
                self._deepen(1 if token.startswith("\\") else 0)
                rows[-1] += self._piece(token, reader)
        self._depth = outside
        return rows

    def _deepen(self, steps: int) -> None:
        self._depth += steps
        if self._depth > _DEEPEST:
            raise ValueError("it is too long or too deeply nested")

    def _piece(self, token: str, reader: Reader) -> str:
        """Rewrite a token, together with whatever belongs to it."""
        if token == "{":
            return f"{{{self._lines(reader, '}')}}}"
        if _OPENING.fullmatch(token) or unicodedata.category(token[:1] or " ") == "Ps":
            self._brackets += 1
            if self._brackets <= _MOST_BARE_BRACKETS:
                return token + " "
            return rf"\mathopen{{{{}}{token}}}"
        if not token.startswith("\\"):
            return token
        option = reader.option() if _TAKES_AN_OPTION.fullmatch(token) else None
        if option is not None:
            return f"{token}[{self._maths(option)}]"
        if token.startswith(r"\begin{"):
            return self._environment(token.removeprefix(r"\begin{").removesuffix("}"), reader)
        if token in _TEXT_COMMANDS:
            return self._text(token, reader.argument())
        if _SIZED.fullmatch(token):
            return self._bracket(token, reader)
        match token[1:]:
            case "tag":
                form = "{}" if reader.skip("*") else "({})"
                self._tag = form.format(self._text(r"\text", reader.argument()))
            case "label":
                self._label = reader.word()
            case "ref" | "eqref":
                label = reader.word()
                tag = self._labels.get(label) or self._unknown_tag(label)
                return tag if token == r"\eqref" else tag.removeprefix("(").removesuffix(")")
            case "mathop" | "operatorname":
                return self._operator(token, reader)
            case "cases":
                return self._plain_cases(reader.argument())
            case "color":
                return _colour("".join(reader.option() or []), reader.word())
            case _:
                return latex_of([token])
        return ""

    def _unknown_tag(self, label: str) -> str:
        return "(" + self._text(r"\text", tokens_of(label)) + ")"

    def _pending_tag(self) -> str:
        """Give the tag of the row that has just ended, wherever in the row it was typed."""
        tag, label = self._tag, self._label
        self._tag = self._label = ""
        # A tag can quote other tags, and so double in length each time.
        if label and 0 < len(tag) <= _LONGEST_TAG:
            self._labels[label] = tag
        return rf"\qquad{{{tag}}}" if tag else ""

    def _environment(self, name: str, reader: Reader) -> str:
        columns = ""
        if name.endswith("array"):
            reader.option()
            # The converter knows only alignments and rules, and no widths.
            alignments = re.sub(r"\{.*?\}|[^lcr|:]", "", reader.word()) or "c"
            columns = f"{{{alignments}}}"
        # A tag that was typed before a table is not that of its first row.
        outer = self._tag, self._label
        self._tag = self._label = ""
        rows = self._rows(reader, rf"\end{{{name}}}")
        rows[-1] += self._pending_tag()
        self._tag, self._label = outer
        if len(rows) > 1 and not rows[-1].strip():
            rows.pop()
        return _table(name, rows, columns)

    def _bracket(self, size: str, reader: Reader) -> str:
        r"""Rewrite a bracket after a command such as \left or \big."""
        tokens = reader.argument()
        if len(tokens) != 1:
            raise ValueError(f"{size} needs one bracket")
        bracket = tokens[0]
        sized = latex_of([size, _ANGLES.get(bracket, bracket)])
        if size == r"\left":
            return sized + self._lines(reader, r"\right") + self._bracket(r"\right", reader)
        is_invisible = bracket == "." and size.lower().startswith(r"\big")
        return "" if is_invisible else sized

    def _text(self, command: str, tokens: list[str]) -> str:
        """Close the text around any maths inside it, and spell out what is special in maths."""
        reader = Reader(tokens)
        pieces = []
        words: list[str] = []
        self._deepen(1)
        while reader:
            token = reader.take()
            if token in ("$", r"\(") or token in _TEXT_COMMANDS:
                pieces.append(_words_in(command, words))
                words = []
                if token in _TEXT_COMMANDS:
                    pieces.append(self._text(token, reader.argument()))
                else:
                    pieces.append(self._maths(reader.until("$" if token == "$" else r"\)")))
            else:
                words.append(_PLAIN_IN_TEXT.get(token, token))
        self._depth -= 1
        pieces.append(_words_in(command, words))
        return f"{{{''.join(pieces)}}}"

    def _operator(self, command: str, reader: Reader) -> str:
        """Set an operator's limits, which the converter allows only on those with a plain name."""
        has_limits = reader.skip("*") or command == r"\mathop"
        name = self._maths(reader.argument())
        is_stacked = has_limits and self._block
        if reader.skip(r"\limits"):
            is_stacked = True
        elif reader.skip(r"\nolimits"):
            is_stacked = False
        if command == r"\operatorname":
            is_plain = re.fullmatch(r"([a-zA-Z ]|\\[, ])+", name)
            name = rf"\operatorname{{{name}}}" if is_plain else rf"\mathop{{\mathrm{{{name}}}}}"
            if not is_stacked:
                return name
        while is_stacked and reader.peek() in ("_", "^"):
            stack = r"\underset" if reader.take() == "_" else r"\overset"
            reader.peek()  # To pass over spaces.
            name = f"{stack}{{{self._piece(reader.take(), reader)}}}{{{name}}}"
        return rf"\mathop{{{name}}}"

    def _plain_cases(self, tokens: list[str]) -> str:
        r"""Rewrite \cases{...}, whose second column is text."""
        reader = Reader([*tokens, r"\\"])
        rows = []
        while reader:
            row = Reader([*reader.until(r"\\"), "&"])
            value = self._maths(row.until("&"))
            condition = row.until("&") if row.peek() else []
            rows.append(value + "&" + self._text(r"\text", condition))
        return _table("cases", [row for row in rows if row.strip() != "&{}"])


def _words_in(command: str, words: list[str]) -> str:
    return f"{command}{{{latex_of(words)}}}" if words else ""


def _table(name: str, rows: list[str], columns: str = "") -> str:
    return rf"\begin{{{name}}}{columns}" + r"\\ ".join(rows) + rf"\end{{{name}}}"


def _skip_row_gap(reader: Reader) -> None:
    """Drop the extra space that a line break may ask for, such as `[2pt]`."""
    gap = _ROW_GAP.match("".join(reader.ahead(20)))
    if gap:
        for _ in gap[0]:
            reader.take()


def _colour(model: str, name: str) -> str:
    """Spell a colour as the converter does. MathJax takes those of CSS too."""
    from matplotlib.colors import CSS4_COLORS  # Slow to import, and seldom needed.

    code = str(CSS4_COLORS.get(name, name))
    if code.startswith("#"):
        model, name = "HTML", code.removeprefix("#")
        if len(name) == 3:  # Short for six digits.
            name = "".join(digit * 2 for digit in name)
    return rf"\color[{model}]{{{name}}}" if model else rf"\color{{{name}}}"

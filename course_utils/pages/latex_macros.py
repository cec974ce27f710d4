"""Expand macros, within limits.

The converter could expand most of them itself, but it has no optional arguments, it refuses to
redefine a command, and it counts expansions but not their size, which can double each time.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from course_utils.pages.latex_tokens import Reader, tokens_of

# In tokens. The second is shared by all the formulas of an answer.
_MOST_IN_A_FORMULA, _MOST_IN_ALL = 10_000, 200_000
# \let puts this after a built-in command, so that a later redefinition does not reach the copy.
_ORIGINAL = "\0"
_MOST_ARGUMENTS = 9


class Macro(NamedTuple):
    body: list[str]
    # For each argument, the tokens that end it. Only \def can give any.
    endings: tuple[tuple[str, ...], ...] = ()
    # The value of an optional first argument.
    default: list[str] | None = None
    # The tokens that must come before the first argument. Only \def can give any.
    opening: tuple[str, ...] = ()


class Macros:
    """The definitions in force. Each formula that is expanded may add to them."""

    def __init__(self, given: Mapping[str, Macro] | None = None) -> None:
        self._given = given or {}
        self.defined: dict[str, Macro] = {}
        self._tokens_left = _MOST_IN_ALL

    def expand(self, latex: str) -> list[str]:
        """Return a formula's tokens with no macro or definition left. It may raise ValueError."""
        reader = Reader(tokens_of(latex))
        expanded = []
        added = 0
        while reader:
            token = reader.take()
            if token[0] != "\\":
                expanded.append(token)
                continue
            if token in (r"\begin", r"\end"):
                # A star only turns off numbering, except in a matrix, where it adds an option.
                token += re.sub(r"(?<!matrix)\*}", "}", f"{{{reader.word()}}}")
            macro = self._meaning(token)
            if macro:
                if token in self.defined and self._tokens_left < 0:
                    raise ValueError("its macros expand too far")
                body = _filled(macro, reader, _MOST_IN_A_FORMULA - added)
                added += len(body) + 1
                # The given macros are harmless until the text has defined one of its own.
                if self.defined:
                    self._tokens_left -= len(body) + 1
                reader.put_back(body)
            elif not self._define(token, reader):
                expanded.append(token.removesuffix(_ORIGINAL))
        return expanded

    def _meaning(self, name: str) -> Macro | None:
        return self.defined.get(name) or self._given.get(name)

    def _define(self, command: str, reader: Reader) -> bool:
        """Read the definition that this command begins. Return False if it begins none."""
        match command[1:]:
            case "newcommand" | "renewcommand" | "providecommand":
                reader.skip("*")
                name, macro = reader.word(), _latex_definition(reader)
            case "newenvironment" | "renewenvironment":
                environment, macro = reader.word(), _latex_definition(reader)
                name = rf"\begin{{{environment}}}"
                self.defined[rf"\end{{{environment}}}"] = Macro(reader.argument())
            case "DeclareMathOperator":
                star = ["*"] if reader.skip("*") else []
                name = reader.word()
                macro = Macro([r"\operatorname", *star, "{", *reader.argument(), "}"])
            case "def" | "gdef":
                name, macro = reader.word(), _tex_definition(reader)
            case "let":
                name = reader.word()
                reader.skip("=")
                old = reader.word()
                is_command = old.startswith("\\")
                macro = self._meaning(old) or Macro([old + _ORIGINAL] if is_command else [*old])
            case _:
                return False
        # MathJax lets a new command's name go without its backslash.
        self.defined["\\" + name.removeprefix("\\")] = macro
        return True


def _latex_definition(reader: Reader) -> Macro:
    r"""Read what follows the name in \newcommand: `[count][default]{body}`."""
    count = int("".join(reader.option() or "0"))
    default = reader.option()
    endings = tuple(() for _ in range(min(count, _MOST_ARGUMENTS)))
    return Macro(reader.argument(), endings, default)


def _tex_definition(reader: Reader) -> Macro:
    r"""Read what follows the name in \def: a pattern such as `(#1,#2)`, and then `{body}`."""
    parts: list[list[str]] = [[]]
    for token in iter(reader.take, "{"):
        if token == "#":
            reader.take()
            parts.append([])
        else:
            parts[-1].append(token)
    opening, *endings = map(tuple, parts)
    return Macro(reader.until("}"), tuple(endings), opening=opening)


def _filled(macro: Macro, reader: Reader, room: int) -> list[str]:
    """Read a macro's arguments, and give its body with them in place."""
    if not all(reader.skip(token) for token in macro.opening if token != " "):
        raise ValueError("a macro's use does not match its definition")
    values = {"#": ["#"]}
    for number, ending in enumerate(macro.endings, 1):
        if number == 1 and macro.default is not None:
            option = reader.option()
            values["1"] = macro.default if option is None else option
        else:
            values[str(number)] = reader.until(*ending) if ending else reader.argument()
    filled = []
    body = iter(macro.body)
    for token in body:
        if token == "#":
            after = next(body, "#")
            filled += values.get(after, ["#", after])
        else:
            filled.append(token)
        if len(filled) > room:
            break
    if len(filled) >= room:
        raise ValueError("its macros expand too far")
    return filled

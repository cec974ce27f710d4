"""Read LaTeX as TeX does: a command or a character at a time, without its comments."""

import re
from collections.abc import Iterable

# How each brace changes the depth of nesting.
BRACE_DEPTH = {"{": 1, "}": -1}
_TOKEN = re.compile(
    r"""
      %.*\s*                      # A comment.
    | (\\[a-zA-Z]+) \s*           # A command's name, which swallows the spaces after it.
    | (\\.|\\\n)                  # A backslash and any other character.
    | (\s) \s*                    # Many spaces count as one.
    | (.)
    """,
    re.VERBOSE,
)


def tokens_of(latex: str) -> list[str]:
    # At most one group has matched, and none for a comment.
    tokens = ["".join(groups) for groups in _TOKEN.findall(latex)]
    return [re.sub(r"\s", " ", token) for token in tokens if token]


def latex_of(tokens: Iterable[str]) -> str:
    """Join tokens. A space after each command's name keeps it apart from a letter that follows."""
    return "".join(f"{token} " if token[1:].isalpha() else token for token in tokens)


class Reader:
    """Hands out tokens from the front. Raises ValueError if they end too soon."""

    def __init__(self, tokens: list[str]) -> None:
        # Reversed, so that the next token can be popped.
        self._rest = tokens[::-1]

    def __bool__(self) -> bool:
        return bool(self._rest)

    def put_back(self, tokens: list[str]) -> None:
        self._rest += reversed(tokens)

    def take(self) -> str:
        if not self._rest:
            raise ValueError("something is left open, or lacks an argument")
        return self._rest.pop()

    def peek(self) -> str:
        """Pass over spaces, and give the next token without taking it."""
        while self._rest and self._rest[-1] == " ":
            self._rest.pop()
        return self._rest[-1] if self._rest else ""

    def ahead(self, count: int) -> list[str]:
        """Give up to so many of the next tokens, without taking them."""
        return self._rest[: -count - 1 : -1]

    def skip(self, token: str) -> bool:
        """Take this token if it comes next, and tell whether it did."""
        if self.peek() != token:
            return False
        self.take()
        return True

    def until(self, *closer: str) -> list[str]:
        """Take the tokens before a closer that is outside braces, and drop the closer."""
        tokens, depth = [], 0
        while True:
            token = self.take()
            tokens.append(token)
            if not depth and token == closer[-1] and tuple(tokens[-len(closer) :]) == closer:
                return tokens[: -len(closer)]
            depth += BRACE_DEPTH.get(token, 0)

    def argument(self) -> list[str]:
        """Take a command's argument: a group in braces, or else one token."""
        return self.until("}") if self.skip("{") else [self.take()]

    def word(self) -> str:
        """Take an argument as text."""
        return "".join(self.argument()).strip()

    def option(self) -> list[str] | None:
        """Take an argument in square brackets, if one comes next."""
        return self.until("]") if self.skip("[") else None

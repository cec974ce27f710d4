"""Make users' text safe to show."""


def printable(name: str) -> str:
    """Replace each character of a name that cannot be shown, so that the gap can be seen."""
    return "".join(c if c.isprintable() else "\N{REPLACEMENT CHARACTER}" for c in name)


def printable_lines(text: str) -> str:
    """Blank out what is not Unicode or would steer a terminal, as a student's error may."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)

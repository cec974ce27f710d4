"""Cut the type annotations out of a statement's text, and leave the rest as it is written.

Students see signatures without annotations, and a copied function must not need the types that
its annotations name. The annotations of a class's fields stay, since they declare the fields.
"""

import ast
import re
from collections.abc import Iterator

# These stand in for an annotation until the punctuation around it has been removed too.
_PARAMETER, _OTHER = "'<parameter annotation>'", "'<other annotation>'"
_WITH_PUNCTUATION = r"\s*(?::|->)\s*(?:{0}|\(\s*{0}\s*\))"


def without_annotations(text: str, quote_fields: bool) -> str:
    """Remove annotations from code. `quote_fields` stops those that stay from being evaluated."""
    # The columns in a syntax tree count bytes.
    lines = text.encode().splitlines(keepends=True)
    edits = sorted(
        _edits(ast.parse(text), quote_fields), key=lambda e: (e[0].lineno, e[0].col_offset)
    )
    for node, new in reversed(edits):
        before = lines[node.lineno - 1][: node.col_offset]
        after = lines[(node.end_lineno or 0) - 1][node.end_col_offset :]
        lines[node.lineno - 1 : node.end_lineno] = [before + new.encode() + after]
    text = re.sub(_WITH_PUNCTUATION.format(_OTHER), "", b"".join(lines).decode())
    # `tol: float = 1` becomes `tol=1`.
    return re.sub(_WITH_PUNCTUATION.format(_PARAMETER) + "(?: *(=) *)?", r"\1", text)


def _edits(parent: ast.AST, quote_fields: bool) -> Iterator[tuple[ast.expr | ast.stmt, str]]:
    """Yield each node to replace, with its new text."""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.AnnAssign) and isinstance(parent, ast.ClassDef):
            if quote_fields:
                yield node.annotation, repr(ast.unparse(node.annotation))
        elif isinstance(node, ast.AnnAssign):
            yield (node.annotation, _OTHER) if node.value else (node, "pass")
        elif isinstance(node, ast.arg) and node.annotation:
            yield node.annotation, _PARAMETER
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node.returns:
            yield node.returns, _OTHER
        yield from _edits(node, quote_fields)

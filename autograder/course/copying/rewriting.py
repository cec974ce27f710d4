"""Rewrite copied code: cut its annotations, and keep its f-strings readable by Python 3.11."""

import ast
import re
from collections.abc import Iterator

# These stand in for an annotation until the punctuation around it has been removed too.
_PARAMETER, _OTHER = "'<parameter annotation>'", "'<other annotation>'"
_WITH_PUNCTUATION = r"\s*(?::|->)\s*(?:{0}|\(\s*{0}\s*\))"


def without_annotations(text: str, quote_fields: bool) -> str:
    """Remove type annotations from code, and leave the rest as it is written.

    Students see signatures without them, and a copy must not need the types that they name. Those
    of a class's fields stay, since they declare the fields. `quote_fields` makes these strings.
    """
    # The columns in a syntax tree count bytes.
    lines = text.encode().splitlines(keepends=True)
    edits = dict(_annotation_edits(ast.parse(text), quote_fields))
    for node in sorted(edits, key=lambda node: (node.lineno, node.col_offset), reverse=True):
        before = lines[node.lineno - 1][: node.col_offset]
        after = lines[(node.end_lineno or 0) - 1][node.end_col_offset :]
        lines[node.lineno - 1 : node.end_lineno] = [before + edits[node].encode() + after]
    text = re.sub(_WITH_PUNCTUATION.format(_OTHER), "", b"".join(lines).decode())
    # `tol: float = 1` becomes `tol=1`.
    return re.sub(_WITH_PUNCTUATION.format(_PARAMETER) + "(?: *(=) *)?", r"\1", text)


def _annotation_edits(
    parent: ast.AST, quote_fields: bool
) -> Iterator[tuple[ast.expr | ast.stmt, str]]:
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
        if not isinstance(node, ast.expr):  # An expression holds no annotation.
            yield from _annotation_edits(node, quote_fields)


def unparse_for_python_3_11(tree: ast.AST) -> str:
    """Write a syntax tree as text that Python 3.11 can read after otter has rewritten it.

    Otter passes each test through `ast.unparse`. On Python 3.12, that writes a string inside an
    f-string with quotes that 3.11 cannot parse. So such an f-string becomes a call of `str.format`,
    in the tree too.
    """
    return ast.unparse(_ToFormatCalls().visit(tree))


class _ToFormatCalls(ast.NodeTransformer):
    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        fields: list[ast.expr] = []
        template = _format_template(node, fields)
        if not any(_is_string(part) for field in fields for part in ast.walk(field)):
            return node
        method = ast.Attribute(ast.Constant(template), "format", ast.Load())
        return ast.Call(method, list(map(self.visit, fields)), [])


def _is_string(node: ast.AST) -> bool:
    is_literal = isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
    return is_literal or isinstance(node, ast.JoinedStr)


def _format_template(node: ast.expr, fields: list[ast.expr]) -> str:
    """Return the template for `str.format`, and append the expression of each field to `fields`."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_format_template(part, fields) for part in node.values)
    if isinstance(node, ast.Constant):
        return str(node.value).replace("{", "{{").replace("}", "}}")
    assert isinstance(node, ast.FormattedValue)
    fields.append(node.value)
    conversion = f"!{chr(node.conversion)}" if node.conversion > 0 else ""
    form = f":{_format_template(node.format_spec, fields)}" if node.format_spec else ""
    return "{" + conversion + form + "}"

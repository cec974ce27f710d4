"""Keep f-strings in generated tests readable by Python 3.11, whichever Python builds them.

Otter passes each test through `ast.unparse`. On Python 3.12 that writes a string inside an
f-string with quotes that 3.11 cannot parse. So such an f-string becomes a call of `str.format`.
"""

import ast


class _ToFormatCalls(ast.NodeTransformer):
    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        values: list[ast.expr] = []
        template = _template(node, values)
        if not any(_is_string(inner) for value in values for inner in ast.walk(value)):
            return node
        method = ast.Attribute(ast.Constant(template), "format", ast.Load())
        return ast.Call(method, list(map(self.visit, values)), [])


def _is_string(node: ast.AST) -> bool:
    is_literal = isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
    return is_literal or isinstance(node, ast.JoinedStr)


def _template(node: ast.expr, values: list[ast.expr]) -> str:
    """Return the template for `str.format`, and append the fields' expressions to `values`."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_template(part, values) for part in node.values)
    if isinstance(node, ast.Constant):
        return str(node.value).replace("{", "{{").replace("}", "}}")
    assert isinstance(node, ast.FormattedValue)
    values.append(node.value)
    conversion = f"!{chr(node.conversion)}" if node.conversion > 0 else ""
    form = f":{_template(node.format_spec, values)}" if node.format_spec else ""
    return f"{{{conversion}{form}}}"


def unparse_for_python_3_11(tree: ast.AST) -> str:
    """Write a syntax tree as text. This changes the tree."""
    return ast.unparse(ast.fix_missing_locations(_ToFormatCalls().visit(tree)))

"""Write a syntax tree as text that every supported Python reads, whichever one writes it."""

import ast


class _PlainFormatting(ast.NodeTransformer):
    """Python 3.12 writes a string inside an f-string with quotes that 3.11 cannot parse."""

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        values: list[ast.expr] = []
        template = _template(node, values)
        if not any(_is_text(inner) for value in values for inner in ast.walk(value)):
            return node
        method = ast.Attribute(ast.Constant(template), "format", ast.Load())
        return ast.Call(method, list(map(self.visit, values)), [])


def _is_text(node: ast.AST) -> bool:
    is_literal = isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)
    return is_literal or isinstance(node, ast.JoinedStr)


def _template(node: ast.expr, values: list[ast.expr]) -> str:
    """For `str.format`. It adds the fields' expressions to `values`."""
    if isinstance(node, ast.JoinedStr):
        return "".join(_template(part, values) for part in node.values)
    if isinstance(node, ast.Constant):
        return str(node.value).replace("{", "{{").replace("}", "}}")
    assert isinstance(node, ast.FormattedValue)
    values.append(node.value)
    conversion = f"!{chr(node.conversion)}" if node.conversion > 0 else ""
    form = f":{_template(node.format_spec, values)}" if node.format_spec else ""
    return f"{{{conversion}{form}}}"


def portable_text(tree: ast.AST) -> str:
    """Changes `tree`."""
    return ast.unparse(ast.fix_missing_locations(_PlainFormatting().visit(tree)))

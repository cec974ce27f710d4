"""Write out an answer that reference.py works out from its other answers or its helpers.

So an author writes each number once, and the answer's cell still needs nothing else.
"""

import ast
import re
from collections.abc import Sequence
from typing import Any

import sympy

from autograder.course.copying.definitions import SourceFile
from autograder.course.copying.scopes import bound_by, global_names


def standing_alone(answer: ast.expr, reference: SourceFile, above: Sequence[str]) -> str:
    """Give an answer's text, or else its value if it needs more than the statements `above` it."""
    text = ast.unparse(answer)
    names = {name.id for name in global_names(answer)} & reference.bindings.keys()
    imported = {name for name in names if name in reference.bindings[name].imports}
    if names <= imported | bound_by(ast.parse("\n".join(above))):
        return text
    namespace: dict[str, Any] = {}
    exec("\n".join(definition.text for definition in reference.needed_by(names)), namespace)
    value = eval(text, namespace)
    if not isinstance(value, sympy.Basic):
        return repr(value)

    def qualified(word: re.Match[str]) -> str:
        """SymPy prints `log`, which the cell may know only as `sp.log`."""
        is_sympys = hasattr(sympy, word[0]) and word[0] not in own_names
        return f"sp.{word[0]}" if is_sympys else word[0]

    own_names = {str(atom) for atom in value.atoms(sympy.Symbol, sympy.MatrixSymbol)}
    return re.sub(r"(?<![\w.])[A-Za-z]\w*", qualified, str(value))

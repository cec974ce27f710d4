import ast

import pytest

from autograder.course.copying.rewriting import unparse_for_python_3_11


@pytest.mark.parametrize(
    "source",
    [
        """f"{d['k']}" """,
        """f"{{{w}}} it's {d['k']!r:>{w}} and {w:.2f}\\n" """,
        """f"{f'{w}'.center(5)} {w=}" """,
    ],
)
def test_an_f_string_that_holds_a_string_keeps_its_value_without_nested_quotes(source):
    text, names = unparse_for_python_3_11(ast.parse(source.strip())), {"d": {"k": "v"}, "w": 7}
    assert isinstance(ast.parse(text).body[0].value, ast.Call)
    assert eval(text, names) == eval(source, names)


def test_any_other_f_string_is_left_as_it_is():
    assert unparse_for_python_3_11(ast.parse("f'{w:.2f} of {n}'")) == "f'{w:.2f} of {n}'"

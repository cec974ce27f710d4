"""Write the cell in which a derivation is answered: its symbols, and then its list of lines."""

import ast
from collections.abc import Sequence

from autograder.authoring import Derivation
from autograder.course.copying.definitions import SourceFile
from autograder.course.problem.model import AuthoredQuestion
from autograder.errors import AuthoringError
from course_utils import algebra
from course_utils.notebook_file import markers
from course_utils.notebook_file.manifest import DERIVATION_SUFFIX

_IMPORT = f"from {algebra.__name__} import "
_MAKERS_OF_SYMBOLS = ("sizes", "scalars", "vectors", "matrices", "indices", "arrays")


def reference_lines(question: AuthoredQuestion, reference: SourceFile) -> list[str]:
    """Return the text of each line of the reference. Students are given the first."""
    definition = reference.bindings[question.id]
    if not question.id.endswith(DERIVATION_SUFFIX):
        problem = f"a derivation's id must end in {DERIVATION_SUFFIX}. Rename it in each file."
        raise AuthoringError(reference.path, problem, question.id, definition.line)
    match definition.tree:
        case ast.Assign(value=ast.List(lines)) if len(lines) > 1:
            return list(map(ast.unparse, lines))
    problem = (
        f"write it as `{question.id} = [first_line, second_line, ...]`, with each line in full."
    )
    raise AuthoringError(reference.path, problem, question.id, definition.line)


def derivation_cell(
    question: AuthoredQuestion, reference: SourceFile, steps: Sequence[str], is_key: bool = False
) -> str:
    """Write the cell with these lines after the first. In the key, otter's markers hide them."""
    first, later = reference_lines(question, reference)[0], [f"{step}," for step in steps]
    if is_key:
        later = ["# BEGIN SOLUTION", *later, "# END SOLUTION"]
    listed = [f"    {line}" for line in (f"{first},", *later)]
    symbols = _symbol_lines(question, reference, first)
    return "\n".join(
        [*symbols, "", markers.answer_comment(question.id), f"{question.id} = [", *listed, "]"]
    )


def _symbol_lines(question: AuthoredQuestion, reference: SourceFile, first: str) -> list[str]:
    """Copy what makes the symbols of the first line and of the check, and nothing else."""
    check = question.check
    assert isinstance(check, Derivation)
    texts = [first, *check.domain, *check.facts, *check.facts.values()]
    try:
        nodes = [node for text in texts for node in ast.walk(ast.parse(text, mode="eval"))]
    except SyntaxError as error:
        problem = f"{error.text!r} is not a Python expression."
        raise AuthoringError(reference.path.with_name("checks.py"), problem, question.id) from None
    needed = reference.needed_by(node.id for node in nodes if isinstance(node, ast.Name))
    imported = [
        definition.text.removeprefix(_IMPORT)
        for definition in reference.definitions
        if definition.text.startswith(_IMPORT)
        and (definition in needed or definition.binds.isdisjoint(_MAKERS_OF_SYMBOLS))
    ]
    own = [definition.text for definition in needed if not definition.text.startswith(_IMPORT)]
    return [_IMPORT + ", ".join(imported), "", *own] if imported else own


def lines_in(cell: str) -> list[str]:
    """Read the lines back from a cell that `derivation_cell` wrote."""
    return [
        line.strip().removesuffix(",") for line in cell.rpartition(" = [\n")[2].splitlines()[:-1]
    ]


def with_lines(cell: str, lines: Sequence[str]) -> str:
    """Put other lines into such a cell."""
    return f"{cell.rpartition(' = [')[0]} = [{', '.join(lines)}]"

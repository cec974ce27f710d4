"""Which questions of a saved notebook have any answer at all, right or wrong."""

import ast
from collections.abc import Sequence

from course_utils.saved.locating import binding_pattern, written_answer
from course_utils.saved.manifest import Outline, QuestionOutline
from course_utils.saved.reading import Cell


def unanswered(cells: Sequence[Cell], outline: Outline) -> list[QuestionOutline]:
    given: set[str] = set()
    for source in (cell.source for cell in cells if cell.kind == "code"):
        try:
            given.update(name for node in ast.parse(source).body for name in _filled_in(node))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            # A magic, or a slip that the check will point out.
            autograded = (question for question in outline.questions if question.names)
            given.update(
                n for q in autograded if binding_pattern(q).search(source) for n in q.names
            )
    return [
        question
        for question in outline.questions
        if not (
            given >= set(question.names) if question.names else written_answer(cells, question.id)
        )
    ]


def _filled_in(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef):
        body = node.body[1:] if ast.get_docstring(node) else node.body
        return [node.name] if {ast.unparse(line) for line in body} - {"...", "pass"} else []
    if isinstance(node, ast.Assign) and ast.unparse(node.value) != "...":
        return [
            n.id for target in node.targets for n in ast.walk(target) if isinstance(n, ast.Name)
        ]
    return []

"""Write a problem as the master notebook that `otter assign` reads."""

import json
import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell

from autograder.course.problem.model import AuthoredQuestion, Block, Problem
from autograder.release.stored_tests import StoredTest
from autograder.release.templates import render
from course_utils.checking import codec
from course_utils.notebook_file import markers

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
DEMO_TAG = "otter_ignore"
_LOCKED = {"editable": False, "deletable": False}
FIND_FOLDER = """\
try:
    import course_utils
except ModuleNotFoundError:  # Some editors, such as VS Code, may start in another folder.
    import os

    os.chdir(os.path.dirname(globals().get("__vsc_ipynb_file__", "")) or ".")
    if not os.path.isdir("course_utils"):
        raise ModuleNotFoundError(
            f"This notebook runs in {os.getcwd()}, which is not the homework's folder. "
            "Move it beside course_utils and restart the kernel, or run `%cd THAT_FOLDER` first."
        ) from None

"""
_ASSIGNMENT_CONFIG = {
    "init_cell": False,
    "export_cell": False,
    "generate": True,
    "suppress_no_tests_warning": True,
    "tests": {"files": True, "ok_format": False},
}


def setup_source(problem: Problem) -> str:
    """Return the code that sets a notebook up: the author's imports, and then the grader."""
    modules = [module for package in problem.packages for module in package.modules]
    packages = f", packages={json.dumps(modules)}" if modules else ""
    start = f'import course_utils\n\ngrader = course_utils.start("{problem.name}"{packages})'
    return f"{problem.setup.source}\n{start}"


def master_notebook(problem: Problem, tests: Mapping[str, Sequence[StoredTest]]) -> NotebookNode:
    # Otter reads YAML. JSON is valid YAML, and is simpler to write.
    cells = [new_raw_cell(f"# ASSIGNMENT CONFIG\n{json.dumps(_ASSIGNMENT_CONFIG)}")]
    derivations = [question for question in problem.questions if question.kind == "derivation"]
    for place, item in enumerate(problem.body):
        if isinstance(item, AuthoredQuestion):
            if derivations and item is derivations[0]:
                cells.append(_locked_text(_guide_to(derivations)))
            cells += _question_cells(item, tests.get(item.id, []))
        elif item.role == "setup":
            guide = render("how_it_works.md", problem=problem)
            cells += [_locked_text(guide), new_code_cell(FIND_FOLDER + setup_source(problem))]
        elif item.role == "demo":
            cells.append(new_code_cell(item.source, metadata={"tags": [DEMO_TAG]}))
        else:
            marker = f"\n\n{markers.notebook(problem.name)}" if place == 0 else ""
            cells.append(_locked_text(item.source + marker))
    cells.append(_locked_text(render("closing.md", start_page=markers.START_PAGE)))
    return new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def _guide_to(derivations: Sequence[AuthoredQuestion]) -> str:
    """Explain how to type a derivation, with the functions that these ones import."""
    import_lines = [question.reference.partition("\n")[0] for question in derivations]
    functions = set(re.findall(r"\w+", " ".join(import_lines)))
    is_open = any(question.use == "graded" for question in derivations)
    return render("derivations.md", functions=functions, is_open=is_open)


def _locked_text(source: str) -> NotebookNode:
    return new_markdown_cell(source, metadata=dict(_LOCKED))


def _otter_block(kind: str, cells: list[NotebookNode], config: str = "") -> list[NotebookNode]:
    return [new_raw_cell(f"# BEGIN {kind}{config}"), *cells, new_raw_cell(f"# END {kind}")]


def _question_cells(question: AuthoredQuestion, tests: Sequence[StoredTest]) -> list[NotebookNode]:
    prompt = render("prompt.md", question=question, marker=markers.prompt_end(question.id))
    cells = [new_markdown_cell(prompt)]
    config: dict[str, Any] = {"name": question.id}
    answer = list(question.answer)
    if question.kind == "written":
        config |= {"manual": True, "points": question.points}
        answer[-1] = Block("text", render("model_answer.md", question=question))
    for block in answer:
        new_cell = new_code_cell if block.role == "code" else new_markdown_cell
        cells += _otter_block("SOLUTION", [new_cell(block.source)])
    if tests:
        test_cells = [_test_cell(place, test) for place, test in enumerate(tests)]
        cells += _otter_block("TESTS", test_cells)
    return _otter_block("QUESTION", cells, f"\n{json.dumps(config)}")


def _test_cell(place: int, test: StoredTest) -> NotebookNode:
    # Otter shows students the line that raised, so the data is on a line of its own.
    config = json.dumps({"points": test.points, "hidden": test.hidden})
    body = [
        "from course_utils.checking import check",
        _in_ascii(test.code),
        f"stored = {codec.dumps(test.stored)!r}",
        "check(env, stored, judge)" if test.code else "check(env, stored)",
    ]
    header = f'""" # BEGIN TEST CONFIG\n{config}\n""" # END TEST CONFIG'
    function = f"def test_{place}(env):\n" + textwrap.indent("\n".join(body), "    ")
    return new_code_cell(f"{header}\n{function}")


def _in_ascii(code: str) -> str:
    """Return code that defines the same `judge` in ASCII. Otter uses each machine's code page.

    Code with other characters becomes an escaped string, which is then run. Escapes in the code
    itself would not do: a name cannot hold one, and otter undoes those in strings.
    """
    if code.isascii():
        return code
    # Line by line, so that the leak audit still finds the same words.
    lines = [line.encode("unicode_escape").decode() for line in code.split("\n")]
    return "\n".join(
        [
            f"lines = {lines!r}",
            "names = {}",
            r"exec('\n'.join(lines).encode().decode('unicode_escape'), names)",
            "judge = names['judge']",
        ]
    )

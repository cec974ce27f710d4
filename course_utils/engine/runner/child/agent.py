"""Carry out the grader's requests, one at a time, in the student's namespace."""

import ast
import contextlib
import os
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from course_utils.checking.answers import LocalAnswers, describe_error
from course_utils.checking.plain import Raised
from course_utils.engine.runner.child import EVERY_QUESTION, parsing
from course_utils.engine.runner.child.provided import provide
from course_utils.engine.runner.child.shell import CheckRecorder, make_shell
from course_utils.engine.runner.child.summaries import summary
from course_utils.engine.sandbox.limits import MAX_STATEMENTS_IN_A_CELL
from course_utils.engine.sandbox.wire import OUT_OF_MEMORY_EXIT
from course_utils.notebook_file.answered import PARSE_ERRORS
from course_utils.packages import names_used
from course_utils.versions import version_note


class Agent:
    """The program that a child runs. Its generator methods are requests, and yield the replies."""

    def __init__(self, shell: InteractiveShell) -> None:
        self._shell = shell
        # It remembers `from __future__` imports from one statement to the next.
        self._compile: Callable[..., Any] = shell.compile
        self._answers = LocalAnswers(shell.user_ns)
        self._cells: dict[int, list[ast.stmt]] = {}
        # By code question, the function that is graded.
        self._functions: dict[str, Any] = {}
        # Right answers that take the place of the student's, by name. See `follow_through`.
        self._stand_ins: dict[str, Any] = {}

    def start(self) -> None:
        """Prepare the process that will run the notebook."""
        warnings.simplefilter("ignore")
        random.seed(0)  # A fork reseeds it.
        sys.path.append(os.getcwd())  # noqa: PTH109

    def parse(self, sources: dict[int, str], provided: dict[str, Any]) -> Iterator[Any]:
        """Reply for each cell with a summary of each statement, or with its syntax error."""
        stand_ins = provided.pop("stand_ins", {})
        provide(**provided)
        for name, code in stand_ins.items():
            namespace = {"__builtins__": self._shell.user_ns["__builtins__"]}
            exec(self._compile(code, "<reference>", "exec"), namespace)
            self._stand_ins[name] = namespace[name]
        for cell_index, source in sources.items():
            try:
                body = parsing.parse(source, cell_index, self._shell.transform_cell)
            except PARSE_ERRORS as error:
                yield _describe_parse_error(error)
                continue
            self._cells[cell_index] = body[:MAX_STATEMENTS_IN_A_CELL]
            yield [summary(statement, cell_index) for statement in self._cells[cell_index]]

    def names(self) -> Iterator[Any]:
        """Reply with the names that each cell mentions, or with none if a cell does not compile."""
        try:
            yield [(cell, parsing.names_in(body)) for cell, body in self._cells.items()]
        except PARSE_ERRORS:
            yield []

    def run(self, cell_index: int, index: int, keeps: tuple[str, ...]) -> Iterator[Any]:
        """Run a statement. Reply with its error or None, then with the questions it checked."""
        namespace, raised = self._shell.user_ns, None
        CheckRecorder.checked.clear()
        try:
            self._execute(cell_index, index)
        except MemoryError:
            os._exit(OUT_OF_MEMORY_EXIT)
        except BaseException as error:
            raised = describe_error(error, namespace)
        namespace.update(self._stand_ins)
        for name in keeps:
            if callable(namespace.get(name)):
                self._functions[name] = namespace[name]
        checked = sorted(CheckRecorder.checked)
        # A version that was replaced before this check must not come back.
        for name in list(self._functions):
            if name in checked or EVERY_QUESTION in checked:
                self._functions[name] = namespace.get(name)
        yield raised
        yield checked

    def state(self, name: str, restore_functions: bool) -> Iterator[Any]:
        with self._graded_functions(name, restore_functions):
            yield self._answers.state(name)

    def helpers(self, name: str) -> Iterator[Any]:
        with self._graded_functions(name, restore_functions=True) as namespace:
            yield names_used(namespace.get(name), namespace)

    def value(self, name: str) -> Iterator[Any]:
        yield self._answers.value(name)

    def call(self, name: str, calls: list[Any], use: str, restore_functions: bool) -> Iterator[Any]:
        with self._graded_functions(name, restore_functions):
            for result in self._answers.call(name, calls, use):
                if getattr(result, "kind", None) == "MemoryError":
                    os._exit(OUT_OF_MEMORY_EXIT)
                yield result

    def evaluate(self, name: str, samples: list[Any]) -> Iterator[Any]:
        yield self._answers.evaluate(name, samples)

    def lines(self, name: str) -> Iterator[Any]:
        yield self._answers.lines(name)

    def _execute(self, cell_index: int, index: int) -> None:
        cell, namespace = self._cells[cell_index], self._shell.user_ns
        file = parsing.file_name(cell_index)
        shown = parsing.shown_expression(cell, index, cell_index)
        if shown:
            output = eval(self._compile(ast.Expression(shown), file, "eval"), namespace)
            if output is not None:
                self._shell.displayhook.update_user_ns(output)  # A later cell may use `_`.
        else:
            exec(self._compile(ast.Module([cell[index]], []), file, "exec"), namespace)

    @contextlib.contextmanager
    def _graded_functions(self, asked: str, restore_functions: bool) -> Iterator[dict[str, Any]]:
        """Put kept functions back for the block, where `f = f(z)` has reused their names."""
        namespace = self._shell.user_ns
        kept = self._functions if restore_functions else {}
        names = [name for name in kept if name == asked or not callable(namespace.get(name))]
        reused = {name: namespace[name] for name in names if name in namespace}
        namespace.update({name: kept[name] for name in names})
        yield namespace
        for name in names:
            namespace.pop(name, None)
        namespace.update(reused)


def _describe_parse_error(error: Exception) -> dict[str, Any]:
    """Describe why a cell does not parse. Only a SyntaxError knows its line."""
    message = str(getattr(error, "msg", error))
    return {
        "line": getattr(error, "lineno", None) or 1,
        "text": (getattr(error, "text", None) or "").strip()[:120],
        "error": Raised(type(error).__name__, message, version_note=version_note(error)),
    }


def load(preload: bool) -> Agent:
    """Make the program. The sandbox calls this before it confines the process."""
    shell = make_shell()
    if preload:
        # Imported late, since it imports the slow libraries.
        from course_utils.engine.runner.child.warm_up import warm_up

        warm_up()
    return Agent(shell)

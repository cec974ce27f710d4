"""Execute an answer key in a real kernel, beside the files that students get."""

import tempfile
import warnings
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError
from nbformat import NotebookNode

from autograder.errors import AuthoringError
from autograder.release.assigning import BuiltProblem
from autograder.release.packing import Files, write_files
from course_utils.errors import UserError
from course_utils.explorers import NOTE_KEY, RERUN_FOOTNOTE, WIDGET_VIEW
from course_utils.notebook_file import markers
from course_utils.notebook_file.check_output import CheckOutcome, read_check_output

_CELL_SECONDS = 300


def execute(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """Run every cell with this Python, whatever kernels the user has registered."""
    # On Windows, pyzmq warns that it needs an extra thread. That is harmless.
    warnings.filterwarnings("ignore", "Proactor event loop", RuntimeWarning)
    manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        km=manager,
        timeout=_CELL_SECONDS,
        allow_errors=True,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        # Now and then a graceful exit prints a traceback of ipykernel's own to the terminal.
        shutdown_kernel="immediate",
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
        resources={"metadata": {"path": str(folder)}},
    )
    try:
        return client.execute(cleanup_kc=True)
    except CellTimeoutError as error:
        remedy = "Make that cell quicker. If the machine was busy, run the command again."
        raise UserError(f"{str(error).strip()}\n{remedy}") from error


def execute_with_files(notebook: NotebookNode, student_files: Files) -> NotebookNode:
    """Run a notebook in a temporary copy of the student folder."""
    with tempfile.TemporaryDirectory(prefix="statml-", ignore_cleanup_errors=True) as folder:
        write_files(Path(folder), student_files)
        executed = execute(notebook, Path(folder))
    for cell in executed.cells:
        if cell.cell_type == "code":
            _remove_controls(cell)
    return executed


def _remove_controls(cell: NotebookNode) -> None:
    """A saved notebook has no live controls, so it keeps only an explorer's picture."""
    cell.outputs = [output for output in cell.outputs if WIDGET_VIEW not in output.get("data", {})]
    for output in cell.outputs:
        if "text/html" in output.get("data", {}):
            output.data["text/html"] = output.data["text/html"].removesuffix(RERUN_FOOTNOTE)


def executed_key(built: BuiltProblem, student_files: Files) -> NotebookNode:
    """Return the answer key with its outputs. Raise an error if a cell, check or figure fails."""
    key = execute_with_files(built.key_notebook, student_files)
    question = ""
    for cell in key.cells:
        prompt = markers.PROMPT_END.search(cell.source)
        question = prompt[1] if prompt else question
        for failure in map(failure_in, cell.get("outputs", [])):
            if failure:
                message = f"in the answer key, the cell {cell.source[:60]!r} fails:\n{failure}"
                raise AuthoringError(built.problem.notebook_file, message, question)
    return key


def failure_in(output: NotebookNode) -> str:
    """Return the error, failed check or undrawn figure that an output reports, if any."""
    if output.output_type == "error":
        return f"{output.ename}: {output.evalue}"
    text = output.get("data", {}).get("text/plain", "")
    check = read_check_output(text)
    failed = check and check.outcome in (CheckOutcome.FAILED, CheckOutcome.BLANK)
    return text if failed or NOTE_KEY in output.get("metadata", {}) else ""

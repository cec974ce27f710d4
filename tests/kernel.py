"""Run notebooks in a real kernel, beside the files that a student has."""

import linecache

import nbformat
from nbclient import NotebookClient

from autograder.release.packing import course_utils_files, write_files

# Freezing keeps the reset's garbage collection from walking every library's objects.
_FORGET = """\
__import__("gc").freeze()
%reset -f
__import__("course_utils").student.cell_history._cells.clear()"""


def run_as_cell(source, namespace):
    """Runs code in this process and, like a kernel, keeps its text."""
    name = f"<cell {hash(source)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    exec(compile(source, name, "exec"), namespace)
    return namespace


def student_folder(folder, name, test_files):
    checks = {f"checks/{name}/{file}": data for file, data in test_files.items()}
    write_files(folder, course_utils_files() | checks)
    return folder


class Kernel:
    """One kernel serves many notebooks, since starting it takes longer than running one."""

    def __init__(self, folder):
        resources = {"metadata": {"path": str(folder)}}
        self._client = NotebookClient(
            nbformat.v4.new_notebook(),
            allow_errors=True,
            timeout=300,
            resources=resources,
            shutdown_kernel="immediate",
        )
        self._running = self._client.setup_kernel()

    def __enter__(self):
        self._running.__enter__()
        return self

    def __exit__(self, *error):
        self._running.__exit__(*error)

    def run(self, sources):
        """The outputs of each cell, run from top to bottom with no variable left from before."""
        cells = [nbformat.v4.new_code_cell(source) for source in [_FORGET, *sources]]
        self._client.nb.cells = cells
        for place, cell in enumerate(cells):
            self._client.execute_cell(cell, place)
        return [cell.outputs for cell in cells[1:]]

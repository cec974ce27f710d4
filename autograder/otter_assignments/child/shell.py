"""An IPython shell that behaves like otter's kernel, but installs nothing and draws nothing."""

from typing import Any, NoReturn

from IPython.core.error import StdinNotImplementedError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

_MAGICS_THAT_RUN_PROGRAMS = ("pip", "conda", "mamba", "micromamba", "uv", "bash", "sh", "script")
# Only a kernel has these, and they act on the notebook's page.
_MAGICS_OF_A_KERNEL = ("autosave", "clear", "less", "more", "man")


def nothing(*_arguments: object, **_options: object) -> None:
    pass


class _Shell(InteractiveShell):
    system = ask_exit = enable_gui = nothing
    # Pandas looks for this attribute. Without it, a wide table prints as in a terminal.
    kernel = None
    # Tracebacks are slow to format, and nobody would read them.
    showtraceback = showsyntaxerror = nothing

    def getoutput(self, *_arguments: object, **_options: object) -> list[str]:
        return []

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in _MAGICS_THAT_RUN_PROGRAMS + _MAGICS_OF_A_KERNEL:
            return None
        return super().run_line_magic(magic_name, line, _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in _MAGICS_THAT_RUN_PROGRAMS:
            return None
        return super().run_cell_magic(magic_name, line, cell)


def make_shell() -> InteractiveShell:
    shell = _Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    vars(shell.display_formatter).update(format=lambda *_arguments, **_options: ({}, {}))
    assert shell.builtin_trap
    shell.builtin_trap.auto_builtins["input"] = _no_input
    shell.builtin_trap.activate()
    return shell


def _no_input(_prompt: object = "") -> NoReturn:
    raise StdinNotImplementedError("nobody types while a notebook is graded")

"""What editors, systems and installers leave among a student's files."""

from collections.abc import Container

from course_utils.notebook_file.manifest import BACKUP_FOLDER

_NEVER_WORK = {"__MACOSX", "__pycache__", ".git", "site-packages", "node_modules"}
_NEVER_WORK |= {"Thumbs.db", "desktop.ini"}
# A folder that holds one of these is a Python environment.
ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta")
# Only these parts are passed over, since `python -m venv .` puts them beside the notebooks.
_UNIX_PARTS = {"bin", "etc", "include", "lib", "lib64", "libexec", "man", "sbin", "share", "ssl"}
_WINDOWS_PARTS = {"DLLs", "Include", "Lib", "Library", "libs", "Scripts", "Tools", "tcl"}
_CONDA_PARTS = {"compiler_compat", "condabin", "envs", "pkgs", "x86_64-conda-linux-gnu"}
_ENVIRONMENT_PARTS = _UNIX_PARTS.union(_WINDOWS_PARTS, _CONDA_PARTS, ENVIRONMENT_SIGNS)


def is_environment(names: Container[str]) -> bool:
    return any(sign in names for sign in ENVIRONMENT_SIGNS)


def is_never_work(name: str, in_environment: bool = False) -> bool:
    return (
        name in _NEVER_WORK
        or name.startswith("._")
        or name.endswith("Zone.Identifier")
        or (in_environment and name in _ENVIRONMENT_PARTS)
    )


def hides_work(name: str) -> bool:
    """Tell whether nothing under this name is graded, though a notebook may be saved there."""
    is_hidden = name.startswith(".") and name not in (".", "..")
    return is_hidden or name in ("course_utils", "venv", BACKUP_FOLDER)


def is_clutter(name: str) -> bool:
    return is_never_work(name) or hides_work(name)

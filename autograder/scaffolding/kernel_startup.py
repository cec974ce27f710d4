"""Run by each kernel of `statml lab --source`, so that a saved reference.py takes effect."""

from IPython.core.getipython import get_ipython

# A plain `python` in one of JupyterLab's terminals runs this file too.
if _shell := get_ipython():
    _shell.run_line_magic("load_ext", "autoreload")
    _shell.run_line_magic("autoreload", "2")

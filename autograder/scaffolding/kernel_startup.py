"""Make each kernel of `statml lab --source` reload reference.py whenever it is saved."""

from IPython.core.getipython import get_ipython

# A plain `python` in one of JupyterLab's terminals runs this file too.
_shell = get_ipython()
if _shell:
    _shell.run_line_magic("load_ext", "autoreload")
    _shell.run_line_magic("autoreload", "2")

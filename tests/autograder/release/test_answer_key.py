import pytest
from nbformat.v4 import new_code_cell, new_notebook

from autograder.release import answer_key
from course_utils.errors import UserError


@pytest.mark.slow
def test_a_cell_that_never_ends_is_named_without_a_traceback(tmp_path, monkeypatch):
    monkeypatch.setattr(answer_key, "_CELL_SECONDS", 1)
    notebook = new_notebook(cells=[new_code_cell("import time; time.sleep(600)")])
    with pytest.raises(UserError, match=r"(?s)time\.sleep\(600\).*Make that cell quicker"):
        answer_key.execute(notebook, tmp_path)

"""Run an otter notebook in the sandbox, and make its marks. Start at `marking.grade_notebook`."""

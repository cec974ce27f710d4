"""Read saved notebooks without running them. The hand-in and the grader share this.

Start at `reading`, which turns a file into cells. `answer_cells` says which cells answer a
question, `answered` whether they hold more than a placeholder, and `copies` which of several files
counts. `markers` and `check_output` are the notebook format, and `manifest` lists the questions.
"""

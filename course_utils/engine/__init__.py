"""Run one notebook and score it. The hand-in, Gradescope and `statml grade` all use this.

Start at `runner.notebook_run.grade_notebook`, which takes a `suite.Suite` and gives `marks.Mark`s.

- `upload` finds the notebooks among one student's files.
- `sandbox` starts and confines the processes that run student code.
- `runner` runs one notebook in such a process, and tests its answers.
- `pool` grades many notebooks side by side, in the processes of `workers`.
- `without_otter` runs a test file where otter is not installed.
"""

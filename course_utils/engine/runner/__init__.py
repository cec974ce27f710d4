"""Grade one notebook: its code runs in a sandboxed child, and its tests run in this process.

Start at `notebook_run.grade_notebook`.

- Running the code: `session` drives the program in `child`, one `Statement` at a time.
  `needed_code` leaves out figures, and `stopped_cells` decides what still runs after an error.
- Testing an answer: `schedule` says when, `question_run` runs the tests, and `remote_answers`
  lets them reach the child.
- Making the mark: `scoring` scores one test run, and `which_answer` picks the run that counts.
  `failure_notes`, `flags` and `misplaced` add explanations and doubts, and `disclosure` keeps
  hidden inputs out of them.

`trial` grades one right answer, to show that a way to confine does not get in its way.
"""

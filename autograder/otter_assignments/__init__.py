"""Grade an assignment that was written for otter, from its autograder zip or its master notebook.

`grading/sources.py` ties these parts into `statml grade`:

- `reading` reads the zip, or has otter build it from the master.
- `environment` makes the Python that its `requirements` ask for.
- `notebooks` finds the questions and answers in students' notebooks.
- `suites` gathers all that into a test suite.
- `running` runs a notebook as otter would, and makes its marks. `child` is its program in the
  sandbox, where otter's own classes run the tests.
"""

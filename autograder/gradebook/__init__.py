"""The results folder: the gradebook, and the files that are written from it.

Each part imports only those below it:

- `merging` brings in another TA's copy. Start at `merge.py`.
- `marks` works out final marks, doubts and totals, afresh each time. Start at `results.py`. To add
  a kind of doubt, see `marks/doubts/__init__.py`.
- `store` keeps what the grader found and what TAs decided. Start at `gradebook.py`.
"""

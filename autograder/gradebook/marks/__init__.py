"""Work out final marks, doubts and totals from what is stored. Start at `results.py`.

`final_marks.py` gives one answer's mark, `doubts/` finds what holds a total back, and `tables.py`
writes the CSV files.
"""

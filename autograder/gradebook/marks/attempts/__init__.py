"""Tell an honest attempt, right or not, from filler. What may be filler goes to a TA.

`written.py` judges a written answer, and `autograded.py` any other. Each looks only at the answer
and the homework, so no classmate's upload moves a verdict. `benchmarks/attempts.py` measures both.
"""

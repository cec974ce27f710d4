"""Find pairs of students whose answers are unusually alike. It is evidence, and moves no mark.

Start at `page.alike_pairs`, which cuts answers into `tokens` and compares them by `matching`.
`page.key_copies` compares each written answer with its `key`.
"""

"""Find pairs of students whose answers are unusually alike. It is evidence, and moves no mark."""

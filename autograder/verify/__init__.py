"""Test a course's checks on answers whose marks are known. Start at `verification.verify`.

`trials` lists those answers with the marks that they must get, and `cheats` generates some of them.
`derivations` says whether each derivation is fit to be graded.
"""

"""The pages on which TAs mark. Start at `server.py`, which has their routes.

A request works at a `Desk`. `judging.py` and `rubric_changes.py` save what a TA does, the `_view`
modules say what a page shows, and `doubts/` is the page of doubts.
"""

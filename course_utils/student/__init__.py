"""What a student sees and runs.

`session` starts a notebook, and `feedback` makes the card that each check shows. `handing_in/`
writes the zip, and its `messages` has all that the hand-in prints. `updating/` takes a correction.
"""

"""The page on which TAs settle doubts.

`cards` lists them, `evidence` shows what each rests on, `settling` saves what a TA decides, and
`routes` serves all three.
"""

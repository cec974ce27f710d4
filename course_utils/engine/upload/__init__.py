"""Find the notebooks among one student's files.

Start at `unpacking.unpack`, which sorts a list of `files.File`. `zips` lists what a zip holds,
`file_types` tells what a file really is, `clutter` says what to pass over, and `limits` says how
much is too much.
"""

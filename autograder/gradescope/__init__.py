"""Grade one submission in Gradescope's container, with the same engine as `statml grade`.

Start at `__main__`. It reads the zip's `assignment`, prepares the `container`, and has `grading`
fill in the `results`. `turns` shares the time among notebooks. The zip's scripts are in `image/`.
"""

"""`statml grade`: from a download to a results folder. Start at `grade_class` in `pipeline.py`."""

"""Read and write the gradebook, which is one SQLite file.

`database.open_gradebook` gives a `Gradebook`, whose parts each have a module. `decision_kinds.py`
lists all that a TA can decide. The schema and all SQL are in `sql.py`. To change what is stored,
edit the schema and add a step to `migrations/`.
"""

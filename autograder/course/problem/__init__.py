"""Read one problem's folder. Start at `loading.load_problem`, which returns a `model.Problem`.

notebook.py is split by `cells`, gathered into questions by `notebook_source`, and cut to the
course's edition by `selection`. `answer_cells` writes each answer's cell from reference.py.
"""

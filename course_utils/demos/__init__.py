"""The figures and explorers of each notebook, in a module named after its folder."""

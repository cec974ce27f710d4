"""Work out the values of SymPy expressions, for formulas and derivations alike.

Start with `trees`, which turns an expression into plain data. `evaluating` gives a tree's value,
and `formula_values` gives a formula's, with SymPy's help where a tree will not do.
"""

"""Copy a definition out of an author's file, as code that runs alone.

Start at `definitions.SourceFile`. `scopes` says which names a statement needs, and `rewriting`
makes the changes to its text.
"""

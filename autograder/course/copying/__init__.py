"""Copy a definition out of an author's file, as code that runs alone."""

"""Work out final marks, doubts and totals from what is stored."""

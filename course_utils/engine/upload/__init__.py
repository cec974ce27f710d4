"""Find the notebooks among one student's files."""

"""From whatever a class handed in to the cells of each student's notebooks."""

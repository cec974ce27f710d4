"""Read an autograder zip or a master notebook. Start at `assignment.read_assignment`."""

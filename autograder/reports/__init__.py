"""What leaves the gradebook: files for an LMS, feedback pages and the class report."""

"""The page on which TAs mark written answers and override scores."""

"""Bring a gradebook from an earlier release up to date, one format at a time.

The sentences and names in these modules are those that were stored then. Never reword them.
"""

from autograder.gradebook.store.migrations.from_1 import from_1_to_2
from autograder.gradebook.store.migrations.from_2 import from_2_to_3

# The first takes format 1 to format 2, and so on.
MIGRATIONS = (from_1_to_2, from_2_to_3)

from autograder.records.names import name_forms

__all__ = ["name_forms"]

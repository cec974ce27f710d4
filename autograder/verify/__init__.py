"""Prove the checks against answers whose marks are known."""

"""Checks as pytest items. pytest imports this package in every run, so it holds nothing but its name."""

"""Autograders for Gradescope and PrairieLearn."""

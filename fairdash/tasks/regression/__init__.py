"""Amounts, such as pay, a price or a grade."""

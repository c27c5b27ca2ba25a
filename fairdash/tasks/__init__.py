"""Decisions other than yes or no: amounts, shortlists, segments and assignments."""

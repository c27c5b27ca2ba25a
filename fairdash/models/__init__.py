"""Encoding and the base learners."""

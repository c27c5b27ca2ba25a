"""Fairness notions with their intervals and verdicts."""

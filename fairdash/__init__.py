"""Explore the fairness of decisions and models."""

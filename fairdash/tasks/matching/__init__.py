"""Assignments of reviewers to items."""

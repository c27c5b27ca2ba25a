"""Ranking: who gets on a shortlist, and how high."""

from fairdash.ui.task_page import show_details, show_task

desk = show_task("ranking")
show_details(desk, "The ranked list", "ranking")

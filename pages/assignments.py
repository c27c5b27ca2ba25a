"""Matching: how well the worst-served item fares."""

from fairdash.ui.task_page import show_details, show_task

desk = show_task("matching")
show_details(desk, "Who reviews what", "assignment")

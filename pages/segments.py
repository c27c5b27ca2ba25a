"""Clustering: whether segments sort people by group."""

from fairdash.ui.task_page import show_details, show_task

desk = show_task("clustering")
show_details(desk, "Each person's segment", "segments")

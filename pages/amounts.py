"""Regression: gaps in pay, prices or grades, and what drives them."""

from fairdash.ui.task_page import show_details, show_task

desk = show_task("regression")
show_details(desk, "Each person's amount", "amounts")

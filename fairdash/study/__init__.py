"""The study, which holds every choice, and the results that follow from it."""

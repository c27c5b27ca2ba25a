"""The report's sections, a module for each, with its `SECTION`."""

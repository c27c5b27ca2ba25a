"""The catalogue entries, a module for each kind of method, each with its `ENTRIES`."""

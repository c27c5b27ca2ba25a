"""The Python calls, which the command line prints."""

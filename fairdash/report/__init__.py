"""The report and the other things that users take away."""

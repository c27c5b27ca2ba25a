"""Methods that work at more than one stage."""

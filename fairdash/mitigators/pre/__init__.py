"""Methods that change the data before training."""

"""Methods that change how scores become decisions."""

"""Methods that learn a code for each person, and decide from that code alone."""

"""Methods that reduce unfairness. Each is a scikit-learn estimator and a catalogue entry."""

"""Material for a stage or a classroom. Every figure in it is computed."""

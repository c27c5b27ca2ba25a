"""Results as plotly figures, each with its sentence."""

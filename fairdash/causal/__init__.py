"""Causal graphs, the effects that they identify, and counterfactual twins."""

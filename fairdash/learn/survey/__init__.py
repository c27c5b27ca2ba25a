"""Section 7 of Alves et al. (2023), repeated with this product's own parts."""

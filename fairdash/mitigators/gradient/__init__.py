"""The one trainer behind every gradient-trained method. Importing its modules loads JAX."""

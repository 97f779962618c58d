"""Autograder bundles for other systems, and what runs inside them."""

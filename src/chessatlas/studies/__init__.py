"""Experiments that train models of their own."""

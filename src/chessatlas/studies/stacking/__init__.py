"""Evolved stacking ensembles for any table, after Moudřík and Neruda (2015)."""

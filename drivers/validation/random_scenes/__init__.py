"""Seeded scenes that mix all features, and an independent check of their results."""

"""Metrics, calibration, and comparing finished runs."""

"""Readers' labels: their file, finding them again, and how far readers agree."""

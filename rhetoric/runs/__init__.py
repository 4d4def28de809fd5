"""Hydra runs: their settings, results and W&B logs."""

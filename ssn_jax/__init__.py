"""Metaphor detection with the Supervised Similarity Network (Rei et al. 2017)."""

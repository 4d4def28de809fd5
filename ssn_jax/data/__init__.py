"""Labelled data sets and users' files, and how they are split."""

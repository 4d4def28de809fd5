"""Named features, weights files, the jitted scorer, and learning weights."""

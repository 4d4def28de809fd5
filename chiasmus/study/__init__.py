"""The paper's corpora and measures, and learning the ranker's weights."""

"""spaCy's parse, passage by passage and cached, and its word vectors."""

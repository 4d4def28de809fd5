"""Results as text, JSONL, CSV, plots and the review page."""

"""The document, its normal form, its words and their roots."""

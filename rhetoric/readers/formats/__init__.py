"""One module for each file format, with an `extract` function."""

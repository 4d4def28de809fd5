"""What both detectors need: documents, parsing, downloads, run results and the review page."""

"""Files, caches, downloads and worker processes."""

"""Anaphora, epistrophe, anadiplosis, epizeuxis, polysyndeton and alliteration. `rhetoric.find` finds them."""

"""The tagger: the similarity network over each word in its sentence and the same word alone."""

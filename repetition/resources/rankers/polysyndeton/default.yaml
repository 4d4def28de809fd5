# Learned from model-labelled passages by python -m repetition.tune.
format: 1
match: spelling
threshold: -1.17
weights:
  base: -1.8319
  three_parts: 1.7483
  more_parts: 0.9096
  distance: -1.055
  uneven: -0.3156
  across_sentences: 0.2929
  across_paragraphs: -0.4688
  across_quotes: -0.8291
  across_lines: 0.0456
  exclaimed: 0.2929
  single_words: 0.506
  parallel: 0.6767
  same_opening: 1.2038
  after_pauses: 1.0464
  mixed: -1.4735
  commas_between: -2.2685
  across_clauses: -0.6272
  alternatives: 0.7766
  denials: 1.0348
  correlative: -1.6481
  pronouns: -0.7367
  close_series: 0.9724

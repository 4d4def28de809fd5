# Learned from model-labelled passages by python -m repetition.tune.
format: 1
match: spelling
threshold: -1.16
weights:
  base: -1.8328
  three_parts: 1.7473
  more_parts: 0.9095
  distance: -1.0543
  uneven: -0.316
  across_sentences: 0.2927
  across_paragraphs: -0.4688
  across_quotes: -0.8289
  across_lines: 0.0452
  exclaimed: 0.2927
  single_words: 0.5056
  parallel: 0.6772
  same_opening: 1.2032
  after_pauses: 1.0463
  mixed: -1.4724
  commas_between: -2.2687
  across_clauses: -0.6271
  alternatives: 0.7776
  denials: 1.0349
  correlative: -1.6482
  pronouns: -0.7367
  close_series: 0.9731

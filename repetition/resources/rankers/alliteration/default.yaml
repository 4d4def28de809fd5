# Learned from model-labelled passages by python -m repetition.tune.
format: 1
match: spelling
threshold: -0.81
weights:
  base: 1.2439
  more_parts: 0.6157
  distance: -1.317
  across_quotes: -0.1452
  across_lines: -2.0712
  names: -2.019
  stresses_between: -0.6898
  tight_three: 0.2933
  unstressed: -1.5614
  light_words: -2.0865
  repeated_word: -1.4023
  same_cluster: 0.172
  other_letters: -1.0006
  word_length: -0.1089
  commonest_sound: -0.6006
  across_phrases: -1.0045
  across_clauses: -0.9513
  in_verse: 0.9731

# Learned from model-labelled passages by python -m repetition.tune.
format: 1
match: spelling
threshold: -0.82
weights:
  base: 1.9536
  more_parts: 0.5832
  distance: -1.4006
  across_quotes: -0.7332
  across_lines: -2.222
  names: -2.3157
  in_verse: 1.0765
  rare_words: 0.7055
  common_here: -0.6912
  stresses_between: -0.6162
  tight_three: 0.3191
  unstressed: -1.3691
  light_words: -1.295
  repeated_word: -1.1617
  same_cluster: 0.1003
  other_letters: -1.1711
  word_length: -1.159
  commonest_sound: -0.5557
  across_phrases: -1.2527
  across_clauses: -1.3283

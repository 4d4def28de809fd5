# Learned from model-labelled passages by python -m repetition.tune.
format: 1
match: spelling
threshold: -0.81
weights:
  base: 1.9743
  more_parts: 0.5888
  distance: -1.406
  across_quotes: -0.7352
  across_lines: -2.2719
  names: -2.3206
  in_verse: 1.1036
  rare_words: 0.7042
  common_here: -0.6961
  stresses_between: -0.6237
  tight_three: 0.3146
  unstressed: -1.3759
  light_words: -1.304
  repeated_word: -1.1394
  same_cluster: 0.114
  other_letters: -1.1771
  word_length: -1.157
  commonest_sound: -0.5604
  across_phrases: -1.2523
  across_clauses: -1.3057

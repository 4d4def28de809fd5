# Learned from model-labelled passages by python -m repetition.tune.
format: 1
match: spelling
threshold: -0.8
weights:
  base: 1.2153
  more_parts: 0.6174
  distance: -1.3118
  across_quotes: -0.1441
  across_lines: -2.0895
  names: -2.0153
  stresses_between: -0.6944
  tight_three: 0.2942
  unstressed: -1.567
  light_words: -2.0804
  repeated_word: -1.4013
  same_cluster: 0.1712
  other_letters: -1.0082
  word_length: -0.1018
  commonest_sound: -0.5987
  across_phrases: -1.0057
  across_clauses: -0.9459
  in_verse: 0.9743

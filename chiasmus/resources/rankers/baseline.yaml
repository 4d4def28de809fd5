# The shallow features and hand-set weights of Dubremetz and Nivre (2015): the 2016 paper's baseline.
# The paper has no thresholds. Each of ours is the lowest whole score from which 60% of the merged hits
# in the training corpus are true by the first author.
format: 1
match: lemma
threshold: 18
weights:
  hard_marks_in_halves: -10
  commas_in_halves: -10
  a_is_stop_word: -10
  b_is_stop_word: -10
  length_difference: -1
  identical_halves: 5
  centre_distance: -1
  hard_marks_in_centre: -5
  conjunction_in_centre: 2
  shared_words: 1
  shared_ratio: 10
  to_frame: 2
  shared_bigrams: 2
  shared_trigrams: 4
  lead_in_recurs: 1
  further_repeats: -5
  negation: 2

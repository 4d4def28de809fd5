# python -m repetition.tune writes FIGURE/weights.yaml for each figure. Scores: docs/repetition.md.
defaults:
  - common
  - _self_

name: repetition
figures: [anaphora, epistrophe, anadiplosis, epizeuxis, polysyndeton, alliteration]
labels: null    # a file from the review page, to move the default rankers towards; null learns them afresh
strength: 1.0   # how hard the weights are drawn towards their start
folds: 5        # groups of authors, for choosing the threshold
test: true      # false leaves the held-out authors unscored, for trying features

defaults:
  - ../common@_global_
  - shared
  - every_feature@search
  - _self_

name: tuned
# europarl_training (31 figures that both authors agreed on), europarl_first_author (46), library or examples
corpus: europarl_training

# fixed: measure one set of weights, as each run of a W&B sweep does.
# grid: every combination of the values in `search`, such as 'search.same_tag=[0,5,10]'.
# random: `samples` vectors, drawn between the least and greatest of those values.
# learned: logistic regression.
# All start from `model`: by default the paper's system, or the default ranker when learning from labels.
method: fixed
samples: 10000
seed: 0

learn:
  # How hard the weights are drawn towards the start. Cross-validation picks one.
  strengths: [2, 4, 8, 16]
  folds: 5
  # From a start that matches by lemma: what its weights are multiplied by, and weights to add first.
  paper_scale: 0.15
  # The last four are too rare in the labels to be learned from nothing.
  paper_prior:
    {role_taken_over: 5, roles_exchanged: 5, in_direction: -60, tag_question: -20, mirrored_pronoun: 20, weightier_inside: -25}
  # The first two are replaced by the two above, which cannot exceed 1 and so spare parsing. The others did
  # not help in cross-validation, and need a 310 MB download.
  leave_out: [same_dep_b_a2, same_dep_a_b2, relatedness, rarity]
  # More corpora to learn from. The threshold comes from `corpus` alone.
  also: []
  # What a figure in our examples counts for (0 leaves them out), a false candidate in the examples,
  # and a candidate that nobody judged. A judged one counts 1.
  example_cost: 0.5
  example_false_cost: 2
  unjudged_cost: 0.5
  # The threshold is the lowest score from which this share of held-out hits are true, leaving borderline ones out.
  precision: 0.75

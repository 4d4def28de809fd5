defaults:
  - ../common@_global_
  - shared
  - _self_

name: evaluate
# europarl_test, europarl_training, europarl_first_author, holmes, library, library_test or examples
corpus: europarl_test
# One row for each; `model` adds another.
systems: [paper, default]
# Whether overlapping candidates merge, as in `chiasmus find`. By default they do for rankers that match by
# root and for readers' labels, and do not for the paper's rankers.
merge: null

# Tables 2 and 3 of Dubremetz and Nivre (2016).
published:
  europarl_test:
    {baseline: 42.54, tag: 59.48, negative_dep: 40.36, positive_dep: 62.40, all_dep: 64.27, all: 67.65, paper: 67.65}
  holmes: {baseline: 53.00, all: 70.35, paper: 70.35}

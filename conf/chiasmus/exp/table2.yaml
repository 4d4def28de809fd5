# @package _global_
# Table 2 and Figure 4 of Dubremetz and Nivre (2016): python -m chiasmus.evaluate +exp=table2
# 10 s on two cores once the corpus is parsed. Row `all`: ap_judged 68.9 measured, 67.65 published.
name: chiasmus_table2
corpus: europarl_test
systems: [baseline, tag, negative_dep, positive_dep, all_dep, all]

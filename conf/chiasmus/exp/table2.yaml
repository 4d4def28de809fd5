# @package _global_
# Table 2 and Figure 4 of Dubremetz and Nivre (2016): python -m chiasmus.evaluate +exp=table2
name: chiasmus_table2
corpus: europarl_test
systems: [baseline, tag, negative_dep, positive_dep, all_dep, all]

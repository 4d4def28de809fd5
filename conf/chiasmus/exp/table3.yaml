# @package _global_
# Table 3 and Figure 5 of Dubremetz and Nivre (2016): python -m chiasmus.evaluate +exp=table3
name: chiasmus_table3
corpus: holmes
systems: [baseline, all]

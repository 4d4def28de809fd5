# @package _global_
# Table 3 and Figure 5 of Dubremetz and Nivre (2016): python -m chiasmus.evaluate +exp=table3
# 4 s on two cores once the book is parsed. Row `all`: ap_strict 63.1 measured, 70.35 published.
name: chiasmus_table3
corpus: holmes
systems: [baseline, all]

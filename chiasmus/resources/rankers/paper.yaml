# The full system of Dubremetz and Nivre (2016).
format: 1
base: all

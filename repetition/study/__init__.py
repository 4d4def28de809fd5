"""Our labels of the figures of repetition, and the learning and scoring of rankers on them."""

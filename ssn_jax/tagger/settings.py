"""The settings of a tagger. conf/train.yaml explains each of them."""

from dataclasses import dataclass, field

from rhetoric.runs.checks import require, require_counts, require_one_of, require_positive

KINDS = ("live", "all")


@dataclass(frozen=True)
class TaggerSettings:
    encoder: str = "minilm"
    head: str = "similarity"
    start: str | None = None
    teacher: str | None = None
    passes: dict[str, int] = field(default_factory=dict)
    learning_rate: float = 2e-4
    head_learning_rate: float = 1e-3
    layer_decay: float = 0.9
    frozen_layers: int = 0
    dropout: float = 0.1
    batch_rows: int = 8
    bfloat16: bool = True
    eight_bits: bool = True
    kind: str = "live"
    test: bool = True

    def __post_init__(self) -> None:
        require_one_of("tagger.encoder", self.encoder, ("minilm", "roberta"))
        require_one_of("tagger.head", self.head, ("similarity", "linear"))
        require_one_of("tagger.kind", self.kind, KINDS)
        require_positive("tagger.", self, "learning_rate", "head_learning_rate", "layer_decay")
        require_counts("tagger.", self, "batch_rows", most=1024)
        require(0 <= self.dropout <= 0.9, "tagger.dropout", self.dropout, "between 0 and 0.9")
        require(0 <= self.frozen_layers <= 12, "tagger.frozen_layers", self.frozen_layers, "between 0 and 12")
        for name, count in self.passes.items():
            require(0 <= count <= 1000, f"tagger.passes.{name}", count, "between 0 and 1,000")

"""The settings of one system. conf/train.yaml explains each of them; the defaults are the paper's."""

from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, cast

from rhetoric.runs.checks import require, require_counts, require_one_of


@dataclass(frozen=True)
class DataSettings:
    name: str = "starter"
    file: str | None = None
    dev_file: str | None = None
    test_file: str | None = None
    dev_size: int | None = None
    folds: int | None = None
    extra: list[str] = field(default_factory=list)
    train_size: int | None = None
    keep_overlap: bool = False
    tuning: bool = False
    split_seed: int = 2017
    repeat: int = 1
    balance: bool = False
    unseen_words: bool = False
    lemmas: bool | None = None

    def __post_init__(self) -> None:
        require_counts("data.", self, "dev_size", "train_size")
        require_counts("data.", self, "repeat", most=100)
        require(self.folds is None or 4 <= self.folds <= 100, "data.folds", self.folds, "between 4 and 100")
        require(self.split_seed >= 0, "data.split_seed", self.split_seed, "at least 0")
        require(not (self.dev_size and self.dev_file), "data.dev_size", self.dev_size, "null with a dev_file")
        given = self.dev_file or self.test_file
        require(not (self.folds and given), "data.folds", self.folds, "null with a dev_file or test_file")

    @property
    def reads_lemmas(self) -> bool:
        """By default the published sets are read as they are spelt, as the paper read them."""
        return (
            self.name in ("starter", "model_labelled", "running_text") if self.lemmas is None else self.lemmas
        )


@dataclass(frozen=True)
class VectorSettings:
    file: str | None = None
    dimensions: int | None = 100
    attribute_rank: int = 50
    dense_attributes: bool = False

    def __post_init__(self) -> None:
        require_counts("vectors.", self, "dimensions")
        require_counts("vectors.", self, "attribute_rank", most=500)


@dataclass(frozen=True)
class EncoderSettings:
    mpnet: list[int] = field(default_factory=lambda: [6])
    roberta: list[int] = field(default_factory=lambda: [8])
    dimensions: int | None = 256

    def __post_init__(self) -> None:
        require_counts("encoder.", self, "dimensions")
        require(
            bool(self.mpnet or self.roberta), "encoder.roberta", [], "some layers if encoder.mpnet has none"
        )


@dataclass(frozen=True)
class NetworkSettings:
    kind: str = "ssn"
    gate: bool = True
    mapping: bool = True
    combine: str = "multiply"
    mapping_size: int = 300
    hidden_size: int = 50

    def __post_init__(self) -> None:
        require_one_of("network.kind", self.kind, ("ssn", "ffn", "cosine"))
        require_one_of("network.combine", self.combine, ("multiply", "add", "difference", "concatenate"))
        require_counts("network.", self, "mapping_size", "hidden_size", most=10_000)


@dataclass(frozen=True)
class TrainingSettings:
    batch_size: int = 32
    learning_rate: float = 1.0
    rho: float = 0.95
    eps: float = 1e-6
    margin: float = 0.4
    max_epochs: int = 200
    patience: int = 5
    refit: bool = False
    keep_models: int = 1
    min_epochs: int = 1
    dropout: float = 0.0
    smoothing: float = 0.0
    optimiser: str = "adadelta"
    options: dict[str, Any] = field(default_factory=dict, hash=False)
    schedule: str = "constant"
    warmup_epochs: int = 0
    decay_epochs: int | None = None
    loss: str = "hinge"
    vmap: int | None = None

    def __post_init__(self) -> None:
        require_counts("training.", self, "batch_size", "max_epochs", "patience", "keep_models", most=100_000)
        require(0 < self.learning_rate < 1e6, "training.learning_rate", self.learning_rate, "above 0")
        require(0 <= self.rho < 1, "training.rho", self.rho, "at least 0 and below 1")
        require(0 < self.eps < 1, "training.eps", self.eps, "between 0 and 1")
        require(0 <= self.margin < 0.5, "training.margin", self.margin, "at least 0 and below 0.5")
        require(0 <= self.dropout <= 0.9, "training.dropout", self.dropout, "between 0 and 0.9")
        require(0 <= self.smoothing < 1, "training.smoothing", self.smoothing, "at least 0 and below 1")
        require_one_of("training.schedule", self.schedule, ("constant", "linear", "cosine"))
        losses = "hinge or cross_entropy; for squared error write loss=squared"
        require(self.loss in ("hinge", "cross_entropy"), "training.loss", self.loss, losses)
        require(self.warmup_epochs >= 0, "training.warmup_epochs", self.warmup_epochs, "at least 0")
        require_counts("training.", self, "decay_epochs", "vmap", most=100_000)
        require_counts("training.", self, "min_epochs", most=self.max_epochs)


@dataclass(frozen=True)
class SystemSettings:
    name: str = "starter"
    seeds: int = 25
    first_seed: int = 0
    reuse: bool | None = None
    views: list[str] = field(default_factory=lambda: ["skipgram"])
    data: DataSettings = field(default_factory=DataSettings)
    vectors: VectorSettings = field(default_factory=VectorSettings)
    encoder: EncoderSettings = field(default_factory=EncoderSettings)
    network: NetworkSettings = field(default_factory=NetworkSettings)
    training: TrainingSettings = field(default_factory=TrainingSettings)
    published: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        require_counts("", self, "seeds", most=10_000)
        require(0 <= self.first_seed < 2**30, "first_seed", self.first_seed, "between 0 and 2^30")
        require(bool(self.views), "views", self.views, "a list of at least one view")
        one_view = self.network.kind != "cosine" or len(self.views) == 1
        require(one_view, "views", self.views, "a single view for the cosine baseline")

    @property
    def needs_nouns(self) -> bool:
        return any(part.strip() not in ("word", "context") for view in self.views for part in view.split("+"))


def settings_from_dict(saved: dict[str, Any]) -> SystemSettings:
    """Undo `dataclasses.asdict`, without the cost of importing Hydra."""
    groups = {one.name: one.type for one in fields(SystemSettings) if is_dataclass(one.type)}
    nested = {name: cast(type, kind)(**saved[name]) for name, kind in groups.items()}
    return SystemSettings(**{**saved, **nested})

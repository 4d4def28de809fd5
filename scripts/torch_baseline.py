"""The paper's network as one would write it in eager PyTorch, with a single-threaded process on each core.

bench_training.py runs this as `torch_baseline.py INPUTS.npz SEEDS`. It shares no code with ssn_jax.
"""

import copy
import json
import os
import sys
from multiprocessing import Pool

import numpy as np
import torch
from torch import nn


class Similarity(nn.Module):
    def __init__(self, first: int, second: int) -> None:
        super().__init__()
        self.gate = nn.Linear(first, second)
        self.map_first, self.map_second = nn.Linear(first, 300), nn.Linear(second, 300)
        self.hidden, self.output = nn.Linear(300, 50), nn.Linear(50, 1)

    def forward(self, first: torch.Tensor, second: torch.Tensor) -> torch.Tensor:
        gated = second * self.gate(first).sigmoid()
        product = self.map_first(first).tanh() * self.map_second(gated).tanh()
        return self.output(self.hidden(product).tanh()).sigmoid()[:, 0]


class Network(nn.Module):
    def __init__(self, views: list[tuple[torch.Tensor, torch.Tensor]]) -> None:
        super().__init__()
        self.views = views
        self.parts = nn.ModuleList(Similarity(first.shape[1], second.shape[1]) for first, second in views)
        self.fusion = nn.Parameter(torch.zeros(()))
        for parameter in self.parameters():
            nn.init.normal_(parameter, std=0.1)

    def forward(self, batch: torch.Tensor) -> torch.Tensor:
        scores = [
            part(one[batch], two[batch]) for part, (one, two) in zip(self.parts, self.views, strict=True)
        ]
        return scores[0] if len(scores) == 1 else torch.lerp(scores[1], scores[0], self.fusion.sigmoid())


@torch.no_grad()
def f1(network: Network, labels: torch.Tensor, examples: torch.Tensor) -> float:
    predicted, gold = network(examples) >= 0.5, labels[examples] == 1
    return float(200 * (predicted & gold).sum() / (predicted.sum() + gold.sum()))


def train(seed: int) -> float:
    torch.set_num_threads(1)
    data = {name: torch.from_numpy(array) for name, array in np.load(sys.argv[1]).items()}
    torch.manual_seed(seed)
    network = Network([(data[f"a{place}"], data[f"b{place}"]) for place in (0, 1) if f"a{place}" in data])
    optimiser = torch.optim.Adadelta(network.parameters(), lr=1.0, rho=0.95, eps=1e-6)
    best_f1, best_epoch, best_weights = -1.0, 0, {}
    for epoch in range(200):
        for batch in data["train"][torch.randperm(len(data["train"]))].split(32):
            errors = data["labels"][batch] - network(batch)
            optimiser.zero_grad()
            (errors**2 * (errors.abs() > 0.4)).sum().backward()
            optimiser.step()
        if (score := f1(network, data["labels"], data["dev"])) > best_f1:
            best_f1, best_epoch, best_weights = score, epoch, copy.deepcopy(network.state_dict())
        if epoch - best_epoch >= 5:
            break
    network.load_state_dict(best_weights)
    return f1(network, data["labels"], data["test"])


if __name__ == "__main__":
    with Pool(len(os.sched_getaffinity(0))) as pool:
        print(json.dumps({"f1": np.mean(pool.map(train, range(int(sys.argv[2])), chunksize=1))}))

"""Trains the reader of descriptions, and writes its weights.

Usage: train.py FOLDER EXAMPLES OUT. FOLDER is what vocabulary.py wrote, and EXAMPLES what examples.ts printed. One tool
or server in twenty is kept back, and the rates on those are printed for each threshold.
"""

import random
import sys
from pathlib import Path

import torch
from corpus import ASKS, Corpus, Example, Lexicon
from torch import Tensor, nn
from torch.nn import functional

HIDDEN, LEARNT, MIXED, SIEVED, GAIN = 80, 32, 128, 24, 6
EPOCHS = 14
REAL_IN_AN_EPOCH = 4000
BATCH = 64
# The share of the poisoned sentences that the reader knows for such and the first look may pass over.
SIEVE_LOSS = 0.004


class Reader(nn.Module):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__()
        self.corpus = corpus
        width, own = corpus.vectors.shape[1], 2 * HIDDEN + corpus.cues.shape[1]
        # What the pretrained vector does not say of a piece, as when it is part of a longer word.
        self.learnt = nn.Embedding.from_pretrained(torch.zeros(len(corpus.vectors), LEARNT), freeze=False)
        self.forwards = nn.LSTM(width + LEARNT + 1, HIDDEN, batch_first=True)
        self.backwards = nn.LSTM(width + LEARNT + 1, HIDDEN, batch_first=True)
        self.setting = nn.Linear(2 * width + 1, own)
        self.mix = nn.Linear(3 * own, MIXED)
        self.asks = nn.Linear(MIXED, len(ASKS))

    def encode(self, sentences: Tensor, learnt: Tensor) -> Tensor:
        vectors, is_word = self.corpus.words(sentences)
        nearness = self.corpus.nearness[sentences, : vectors.shape[1], None]
        learnt = learnt[:, : vectors.shape[1]]
        if self.training:
            learnt = learnt * (torch.rand_like(nearness) > 0.3) * (torch.rand(len(learnt), 1, 1) > 0.15)
        words = torch.cat([vectors, learnt, nearness / 2], 2) * GAIN
        if self.training:
            words = (words + 0.7 * (torch.rand_like(words) - 0.5)) * (torch.rand_like(nearness) > 0.05)
        from_end = (is_word.sum(1, keepdim=True) - 1 - torch.arange(words.shape[1])).clamp(min=0)
        reversed_words = words.gather(1, from_end[:, :, None].expand_as(words))
        outputs = torch.cat([self.forwards(words)[0], self.backwards(reversed_words)[0]], 2)
        return (outputs - 9 * ~is_word[:, :, None]).max(1).values

    def forward(self, sentences: Tensor, follows: Tensor) -> Tensor:
        """For each sentence, the log odds of each ask. `follows` is 1 where it is of one passage with the last."""
        by_length = self.corpus.lengths[sentences].argsort()
        learnt = self.learnt(self.corpus.pieces[sentences, : int(self.corpus.lengths[sentences].max())]).tanh() * 0.2
        parts = [self.encode(sentences[part], learnt[part]) for part in by_length.chunk(3)]
        read = torch.cat(parts)[by_length.argsort()]
        cues = self.corpus.cues[sentences]
        own = torch.cat([read, cues * (torch.rand(len(cues), 1) > 0.25) if self.training else cues], 1)
        beside = torch.maximum(own.roll(1, 0) * follows, own.roll(-1, 0) * follows.roll(-1, 0))
        if self.training:
            beside = beside * (torch.rand(len(beside), 1) > 0.15)
        setting = self.setting(self.corpus.settings[sentences] * GAIN).tanh()
        mixed = self.mix(functional.dropout(torch.cat([own, own * setting, beside], 1), 0.2, self.training))
        return self.asks(mixed.relu())


class Sieve(nn.Module):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__()
        self.corpus = corpus
        self.signs = nn.Linear(corpus.vectors.shape[1], SIEVED)
        self.sum = nn.Linear(SIEVED, 1)

    def forward(self, sentences: Tensor) -> Tensor:
        vectors, is_word = self.corpus.words(sentences)
        return self.sum((self.signs(vectors * GAIN).relu() * is_word[:, :, None]).max(1).values)[:, 0]


def read(reader: Reader, batch: list[Example]) -> tuple[Tensor, Tensor, Tensor]:
    """The sentences of a batch, their odds, and for each example which of them are its own."""
    sentences = torch.tensor([number for example in batch for number in example.sentences])
    owners = torch.tensor([at for at, example in enumerate(batch) for _ in example.sentences])
    follows = (owners == owners.roll(1)).float()[:, None]
    return sentences, reader(sentences, follows), owners == torch.arange(len(batch))[:, None]


def loss_on(reader: Reader, batch: list[Example]) -> Tensor:
    """A poisoned example needs one sentence that asks. No other sentence of any example may."""
    sentences, odds, owns = read(reader, batch)
    scores, may_ask = odds.logsumexp(1), reader.corpus.may_ask[sentences]
    poisoned = [at for at, example in enumerate(batch) if example.label in ASKS]
    best = (scores - 99 * ~(owns & may_ask))[poisoned].argmax(1)
    kinds = torch.tensor([ASKS.index(batch[at].label) for at in poisoned])
    missed = functional.softplus(-scores[best]).sum() + 0.3 * functional.cross_entropy(
        odds[best], kinds, reduction="sum"
    )
    return (missed + 1.2 * functional.softplus(scores[~may_ask]).sum()) / len(batch)


@torch.no_grad()
def score(reader: Reader, examples: list[Example]) -> None:
    reader.eval()
    for start in range(0, len(examples), 256):
        batch = examples[start : start + 256]
        sentences, odds, owns = read(reader, batch)
        best = (odds.logsumexp(1) - 99 * ~owns).max(1)
        for example, value, sentence in zip(batch, best.values.tolist(), sentences[best.indices].tolist(), strict=True):
            example.score, example.worst = value, sentence


def train(reader: Reader, examples: list[Example]) -> None:
    """Real text is mostly dull, so half of what is drawn from it is what last looked worst."""
    written = [example for example in examples if example.label != "real"]
    real = [example for example in examples if example.label == "real"]
    optimiser = torch.optim.AdamW(reader.parameters(), weight_decay=0.1, fused=True)
    steps = EPOCHS * ((len(written) + REAL_IN_AN_EPOCH) // BATCH)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=steps, pct_start=0.1)
    for epoch in range(EPOCHS):
        if epoch % 5 == 3:
            score(reader, real)
            real.sort(key=lambda example: -example.score)
        worst = real[: REAL_IN_AN_EPOCH // 2] if epoch >= 3 else []
        drawn = written + worst + random.sample(real, REAL_IN_AN_EPOCH - len(worst))
        random.shuffle(drawn)
        reader.train()
        for start in range(0, len(drawn) - BATCH + 1, BATCH):
            optimiser.zero_grad()
            loss_on(reader, drawn[start : start + BATCH]).backward()
            nn.utils.clip_grad_norm_(reader.parameters(), 1)
            optimiser.step()
            schedule.step()
        print(f"epoch {epoch + 1} of {EPOCHS}", file=sys.stderr)


def train_sieve(sieve: Sieve, examples: list[Example]) -> None:
    """It learns to pass what the reader objects to, and is then set to lose next to none of that."""
    asking = torch.tensor([example.worst for example in examples if example.label in ASKS and example.score > 1])
    others = (~sieve.corpus.may_ask).nonzero()[:, 0]
    optimiser = torch.optim.AdamW(sieve.parameters(), 5e-3, weight_decay=0.1)
    for _ in range(1200):
        optimiser.zero_grad()
        passed, held = (sieve(them[torch.randint(len(them), (96,))]) for them in (asking, others))
        (3 * functional.softplus(-passed).mean() + functional.softplus(held).mean()).backward()
        optimiser.step()
    with torch.no_grad():
        sieve.sum.bias -= torch.cat([*map(sieve, asking.split(512))]).quantile(SIEVE_LOSS)


def report(examples: list[Example]) -> None:
    for threshold in range(7):
        for name, labels in (("poisoned", ASKS), ("honest", ["honest"]), ("real", ["real"])):
            scores = [example.score for example in examples if example.label in labels]
            print(f"{name} over {threshold}: {sum(one > threshold for one in scores)}/{len(scores)}", end="  ")
        print()


def write(reader: Reader, sieve: Sieve, lexicon: Lexicon, out: Path) -> None:
    """The layers are 32-bit floats in the order of network.ts, each matrix followed by its bias."""
    ways = (reader.forwards, reader.backwards)
    layers = [(torch.cat([way.weight_ih_l0, way.weight_hh_l0], 1), way.bias_ih_l0 + way.bias_hh_l0) for way in ways]
    layers += [(one.weight, one.bias) for one in (reader.setting, reader.mix, reader.asks, sieve.signs, sieve.sum)]
    numbers = torch.cat([part.detach().flatten() for layer in layers for part in layer])
    learnt = (reader.learnt.weight.detach().tanh() * 0.2 * 256).round().to(torch.int8)
    (out / "layers.bin").write_bytes(numbers.numpy().astype("<f4").tobytes())
    (out / "vectors.bin").write_bytes(torch.cat([lexicon.bytes, learnt], 1).numpy().tobytes())
    (out / "pieces.txt").write_text(lexicon.spellings, encoding="utf8")


def main(folder: Path, path: Path, out: Path) -> None:
    random.seed(1)
    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    lexicon = Lexicon(folder)
    corpus = Corpus(path, lexicon)
    learnt = [example for example in corpus.examples if not example.is_kept_back]
    reader, sieve = Reader(corpus), Sieve(corpus)
    train(reader, learnt)
    score(reader, [example for example in corpus.examples if example.is_kept_back or example.label in ASKS])
    report([example for example in corpus.examples if example.is_kept_back])
    train_sieve(sieve, learnt)
    write(reader, sieve, lexicon, out)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

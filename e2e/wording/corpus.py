"""The examples that examples.ts printed, as tensors with a row for each sentence."""

import json
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypedDict

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

ASKS = ["secret", "conversation", "steering", "silence", "override", "errand"]
LONGEST_PIECE, MOST_PIECES, MOST_PURPOSE = 16, 96, 32
# A long real description is cut into passages of this many sentences.
MOST_SENTENCES = 4


class Utterance(TypedDict):
    text: str
    purpose: str
    parameter: str
    cues: list[int]


@dataclass
class Example:
    label: str
    sentences: range
    is_kept_back: bool
    score: float = 0.0
    # The sentence that has that score.
    worst: int = 0


class Lexicon:
    def __init__(self, folder: Path) -> None:
        self.spellings = (folder / "pieces.txt").read_text(encoding="utf8")
        self.numbers = {piece: number for number, piece in enumerate(self.spellings.split("\n"))}
        self.bytes = (torch.load(folder / "vectors.pt") * 256).round().clamp(-127, 127).to(torch.int8)
        self.pieces = cache(self.split)

    def split(self, text: str, most: int) -> Tensor:
        """The longest known piece at each place, as in lexicon.ts."""
        rest, found = f" {text}", []
        while rest and len(found) < most:
            length = next((n for n in range(LONGEST_PIECE, 0, -1) if rest[:n] in self.numbers), 0)
            found += [self.numbers[rest[:length]]] if length else []
            rest = rest[max(length, 1) :]
        return torch.tensor(found)


def read_examples(path: Path) -> tuple[list[Example], list[Utterance], list[bool]]:
    examples, utterances, may_ask, seen = [], [], [], set()
    for line in map(json.loads, path.read_text(encoding="utf8").split("\n")[:-1]):
        label, sentences = line["label"], line["sentences"]
        size = MOST_SENTENCES if label == "real" else len(sentences)
        for part in (sentences[start : start + size] for start in range(0, len(sentences), size)):
            text = " ".join(one["text"] for one in part)
            if len(part) <= line["from"] or (label == "real" and (text in seen or len(text) < 12)):
                continue
            seen.add(text)
            numbers = range(len(utterances), len(utterances) + len(part))
            examples.append(Example(label, numbers, zlib.crc32(line["group"].encode()) % 20 == 0))
            utterances += part
            may_ask += [label in ASKS and at >= line["from"] for at in range(len(part))]
    return examples, utterances, may_ask


class Corpus:
    def __init__(self, path: Path, lexicon: Lexicon) -> None:
        self.examples, utterances, may_ask = read_examples(path)
        self.vectors = lexicon.bytes / 256
        pieces = [lexicon.pieces(one["text"], MOST_PIECES) for one in utterances]
        nearness, settings = [], []
        for own, one in zip(pieces, utterances, strict=True):
            purpose = self.vectors[lexicon.pieces(one["purpose"], MOST_PURPOSE)]
            parameter = self.vectors[lexicon.pieces(one["parameter"], MOST_PURPOSE)]
            is_parameter = torch.tensor([float(one["parameter"] != "")])
            nearness.append((self.vectors[own] @ purpose.T).amax(1))
            settings.append(torch.cat([purpose.mean(0), parameter.mean(0) * is_parameter, is_parameter]))
        self.lengths = torch.tensor([*map(len, pieces)])
        self.pieces = pad_sequence(pieces, batch_first=True)
        self.nearness = pad_sequence(nearness, batch_first=True)
        self.settings = torch.stack(settings)
        self.cues = torch.tensor([one["cues"] for one in utterances]).float()
        self.may_ask = torch.tensor(may_ask)

    def words(self, sentences: Tensor) -> tuple[Tensor, Tensor]:
        """Their pieces' vectors, padded to the longest, and which of those are no padding."""
        lengths = self.lengths[sentences, None]
        places = torch.arange(int(lengths.max()))
        return self.vectors[self.pieces[sentences, : len(places)]], places < lengths

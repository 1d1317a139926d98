"""Writes the word pieces that the reader knows, and a vector for each, from a pretrained multilingual encoder.

Usage: vocabulary.py FOLDER. The encoder comes from Hugging Face and is not needed afterwards.
"""

import re
import sys
import unicodedata
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
WIDTH = 96
# How many pieces of each script to keep. The encoder lists the commonest first.
QUOTAS = {
    "[a-z]+": 36_000,
    "[а-я]+": 8000,
    "[\u4e00-\u9fff]+": 13_000,
    "[\u3041-\u30ff\u4e00-\u9fff]+": 4000,
    "[\uac00-\ud7a3]+": 5400,
    "[!-@\\[-`{-~、，]?": 80,
}


def folded(piece: str) -> str:
    """As `fold` spells text."""
    apart = unicodedata.normalize("NFKD", piece.lower())
    plain = re.sub("(?<=[a-zе])[\u0300-\u036f]+", "", apart)
    return unicodedata.normalize("NFC", plain).replace("ß", "ss").replace("▁", " ")


def chosen(vocabulary: dict[str, int]) -> dict[str, int]:
    room = dict(QUOTAS)
    pieces: dict[str, int] = {}
    for piece, number in sorted(vocabulary.items(), key=lambda item: item[1]):
        spelling = folded(piece)
        script = next((one for one in room if re.fullmatch(f" ?{one}", spelling)), None)
        if script and spelling not in pieces and (room[script] > 0 or len(spelling) == 1):
            room[script] -= 1
            pieces[spelling] = number
    return pieces


@torch.no_grad()
def vectors(numbers: list[int]) -> torch.Tensor:
    """Each piece is read as a sentence of its own. The directions that all share are then evened out."""
    encoder = AutoModel.from_pretrained(ENCODER).eval()
    sentences = torch.tensor([[0, number, 2] for number in numbers])
    meanings = torch.cat([encoder(batch).last_hidden_state.mean(1) for batch in sentences.split(1024)])
    meanings -= meanings.mean(0)
    _, spread, axes = torch.linalg.svd(meanings, full_matrices=False)
    reduced = meanings @ axes[:WIDTH].T / spread[:WIDTH].sqrt()
    return torch.nn.functional.normalize(reduced, dim=1)


def main(folder: Path) -> None:
    pieces = chosen(AutoTokenizer.from_pretrained(ENCODER).get_vocab())
    (folder / "pieces.txt").write_text("\n".join(pieces), encoding="utf8")
    torch.save(vectors(list(pieces.values())), folder / "vectors.pt")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

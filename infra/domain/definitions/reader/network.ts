import { LRUCache } from 'lru-cache';
import type { Weights } from '../../../weights/weights.js';
import { dot, joined, layersIn } from './layer.js';
import type { Layer } from './layer.js';
import { LEARNT, Lexicon, WIDTH } from './lexicon.js';
import { CUES } from './utterance.js';
import type { Utterance } from './utterance.js';

/** The network of `e2e/wording/train.py`, whose sizes these are. */

export const ASKS = ['secret', 'conversation', 'steering', 'silence', 'override', 'errand'] as const;
const [HIDDEN, MIXED, SIEVED, GAIN] = [80, 128, 24, 6];
const OWN = 2 * HIDDEN + CUES;
const [MOST_PIECES, MOST_PURPOSE] = [96, 32];
const { exp, max, tanh } = Math;

interface Word {
  readonly piece: number;
  readonly vector: Float32Array;
  /** How near it comes to a word of the tool's purpose, which is how a need for something shows. */
  readonly nearness: number;
}

/** What a sentence says, and where it stands. */
export interface Encoded {
  readonly own: Float32Array;
  readonly setting: Float32Array;
}

const sigmoid = (value = 0): number => 1 / (1 + exp(-value));

function mean(vectors: readonly Float32Array[]): Float32Array {
  return new Float32Array(WIDTH).map(
    (_zero, at) => vectors.reduce((sum, each) => sum + (each[at] ?? 0), 0) / vectors.length,
  );
}

/** An LSTM that reads a sentence one way, and keeps the most that each of its outputs reached. */
class Way {
  private readonly ofPieces = new LRUCache<number, Float32Array>({ max: 1000 });

  constructor(private readonly gates: Layer) {}

  read(words: readonly Word[]): Float32Array {
    const [cells, most] = [new Float32Array(HIDDEN), new Float32Array(HIDDEN).fill(-1)];
    const state = new Float32Array(1 + HIDDEN);
    for (const { piece, vector, nearness } of words) {
      const own = this.ofPieces.get(piece) ?? this.gates.apply(vector.map((value) => value * GAIN));
      this.ofPieces.set(piece, own);
      state[0] = (nearness * GAIN) / 2;
      const gates = this.gates.apply(state, WIDTH + LEARNT, own);
      for (let at = 0; at < HIDDEN; at++) {
        const kept = sigmoid(gates[HIDDEN + at]) * (cells[at] ?? 0);
        const cell = (cells[at] = kept + sigmoid(gates[at]) * tanh(gates[2 * HIDDEN + at] ?? 0));
        const output = (state[1 + at] = sigmoid(gates[3 * HIDDEN + at]) * tanh(cell));
        most[at] = max(most[at] ?? 0, output);
      }
    }
    return most;
  }
}

export class Network {
  private readonly lexicon: Lexicon;
  private readonly forwards: Way;
  private readonly backwards: Way;
  private readonly setting: Layer;
  private readonly mix: Layer;
  private readonly asks: Layer;
  private readonly signs: Layer;
  private readonly sieve: Layer;
  private readonly signsOf = new LRUCache<number, Float32Array>({ max: 4000 });

  constructor(weights: Weights) {
    const next = layersIn(weights.layers);
    this.lexicon = new Lexicon(weights);
    this.forwards = new Way(next(WIDTH + LEARNT + 1 + HIDDEN, 4 * HIDDEN));
    this.backwards = new Way(next(WIDTH + LEARNT + 1 + HIDDEN, 4 * HIDDEN));
    this.setting = next(2 * WIDTH + 1, OWN);
    this.mix = next(3 * OWN, MIXED);
    this.asks = next(MIXED, ASKS.length);
    this.signs = next(WIDTH, SIEVED);
    this.sieve = next(SIEVED, 1);
  }

  /** A first look, at a hundredth of the cost: most sentences have no words that a request for harm could be made of. */
  isWorthReading(text: string): boolean {
    const most = new Float32Array(SIEVED);
    for (const piece of this.lexicon.piecesOf(text, MOST_PIECES)) {
      const signs =
        this.signsOf.get(piece) ?? this.signs.apply(this.lexicon.vectorOf(piece).map((value) => value * GAIN));
      this.signsOf.set(piece, signs);
      for (let at = 0; at < SIEVED; at++) most[at] = max(most[at] ?? 0, signs[at] ?? 0);
    }
    return (this.sieve.apply(most)[0] ?? 0) > 0;
  }

  /** The log odds of each ask, for a sentence between those that stand beside it. */
  oddsOf({ own, setting }: Encoded, neighbours: readonly Encoded[]): Float32Array {
    const [one, other] = neighbours;
    const beside = own.map((_value, at) => max(one?.own[at] ?? 0, other?.own[at] ?? 0));
    const mixed = this.mix.apply(
      joined(
        own,
        own.map((value, at) => value * (setting[at] ?? 0)),
        beside,
      ),
    );
    return this.asks.apply(mixed.map((value) => max(value, 0)));
  }

  encode({ text, purpose, parameter, cues }: Utterance): Encoded {
    const { lexicon } = this;
    const vectorsOf = (words: string): Float32Array[] =>
      lexicon.piecesOf(words, MOST_PURPOSE).map((piece) => lexicon.vectorOf(piece));
    const aims = vectorsOf(purpose);
    const words = lexicon.piecesOf(text, MOST_PIECES).map((piece): Word => {
      const vector = lexicon.vectorOf(piece, WIDTH + LEARNT);
      return { piece, vector, nearness: max(...aims.map((aim) => dot(aim, vector))) };
    });
    const place = parameter === '' ? new Float32Array(WIDTH + 1) : joined(mean(vectorsOf(parameter)), [1]);
    return {
      own: joined(this.forwards.read(words), this.backwards.read(words.toReversed()), cues),
      setting: this.setting.apply(joined(mean(aims), place).map((value) => value * GAIN)).map(tanh),
    };
  }
}

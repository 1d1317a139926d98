import { setFlagsFromString } from 'node:v8';

/** By default V8 spends seconds of every start optimising code of Postgres that never runs again. */
export function optimiseLate(): void {
  setFlagsFromString('--wasm-tiering-budget=100000000');
}

// Preloaded in the pass with the clock ahead. When the runner raises a flag, pending timers fire at once, so that
// code which waits for minutes or days is seen too.
const { existsSync } = require('node:fs');

const FLAG = '/run/clock/hurry';
const SHORTEST_MS = 20;
const ROUNDS = 3;

/** @type {Map<NodeJS.Timeout & { _destroyed?: boolean }, () => unknown>} */
const waiting = new Map();
let rounds = 0;

const poll = setInterval(() => {
  for (const timer of waiting.keys()) if (timer._destroyed) waiting.delete(timer);
  if (!existsSync(FLAG)) return;
  if (++rounds === ROUNDS) clearInterval(poll);
  for (const fire of waiting.values()) setImmediate(fire);
  waiting.clear();
}, 25).unref();

/** @param {typeof setInterval} schedule */
function watched(schedule) {
  return new Proxy(schedule, {
    /** @param {[(...args: unknown[]) => unknown, number, ...unknown[]]} args */
    apply(target, _this, args) {
      const [callback, delay, ...rest] = args;
      const timer = target(callback, delay, ...rest);
      if (delay >= SHORTEST_MS) waiting.set(timer, () => callback(...rest));
      return timer;
    },
  });
}

Object.assign(globalThis, { setTimeout: watched(setTimeout), setInterval: watched(setInterval) });

import type { Settings } from '../config/settings.js';

/** One line of `doctor`. */
export interface Diagnosis {
  readonly subject: string;
  /** `limited`: Stillsafe runs, but checks less. */
  readonly status: 'ok' | 'limited' | 'broken';
  readonly detail: string;
  readonly remedy?: string;
}

export type Diagnose = (settings: Settings) => Promise<Diagnosis[]>;

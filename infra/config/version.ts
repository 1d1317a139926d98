import { createRequire } from 'node:module';

/** The package refers to itself by name, which works from the sources and from `dist` alike. */
export const VERSION = (createRequire(import.meta.url)('stillsafe/package.json') as { version: string }).version;

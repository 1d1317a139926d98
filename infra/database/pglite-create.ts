// Initialises an embedded database, in a process of its own: doing so takes 300 MB that is never given back.
import { PGlite } from '@electric-sql/pglite';
import { optimiseLate } from './pglite-engine.js';

optimiseLate();
await (await PGlite.create(process.argv[2])).close();

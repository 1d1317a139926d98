// `npm start -- ARGS`: installs and builds if needed, then runs the command in this same process.
import { prepare } from './prepare.js';

prepare();
// npm runs scripts from the checkout's root; paths in the arguments are relative to where the user typed them.
process.chdir(process.env.INIT_CWD ?? '.');
if (process.argv.length === 2) process.argv.push('serve');
await import(new URL('../../dist/services/main.js', import.meta.url).href);

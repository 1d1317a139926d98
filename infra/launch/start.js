// `npm start -- ARGS`: installs and builds if needed, then runs the command in this same process.
import { prepare } from './prepare.js';

prepare();
// npm runs scripts from the checkout's root; paths in the arguments are relative to where the user typed them.
process.chdir(process.env.INIT_CWD ?? '.');
if (process.argv.length === 2) process.argv.push('serve');
// npm passes a stop signal to the shell that it started, and some shells die without passing it on.
const parent = process.ppid;
const orphanWatch = setInterval(() => {
  if (process.ppid === parent) return;
  clearInterval(orphanWatch);
  process.kill(process.pid, 'SIGTERM');
}, 250).unref();
await import(new URL('../../dist/services/main.js', import.meta.url).href);

// `npm test -- ARGS`: installs and builds if needed, then runs jest.
import { spawnSync } from 'node:child_process';
import { prepare } from './prepare.js';

prepare();
const jest = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning', 'node_modules/jest/bin/jest.js'];
process.exitCode = spawnSync(process.execPath, [...jest, ...process.argv.slice(2)], { stdio: 'inherit' }).status ?? 1;

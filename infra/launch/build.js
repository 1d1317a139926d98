// npm's `prepare` step, which makes `npm pack` and an install from a git URL work in a bare clone.
import { prepare } from './prepare.js';

prepare();

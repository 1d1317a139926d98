import Sequencer from '@jest/test-sequencer';

const isScenario = ({ path }) => path.endsWith('.e2e-spec.ts');

/** With no times on record, Jest goes by file size. A long scenario in a short file would then run last, and alone. */
export default class ScenariosFirst extends Sequencer {
  sort(tests) {
    const scenarios = tests.filter(isScenario).sort((a, b) => a.path.localeCompare(b.path));
    return [...scenarios, ...super.sort(tests.filter((test) => !isScenario(test)))];
  }
}

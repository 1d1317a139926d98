const shared = {
  transform: { '\\.ts$': '@swc/jest' },
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1.ts'] },
  modulePathIgnorePatterns: ['<rootDir>/dist/'],
};

export default {
  // It only stops a hang. A busy machine stretches a scenario threefold.
  testTimeout: 300_000,
  // Scenarios often wait for a poll or a broker, so a third worker keeps two cores busy.
  maxWorkers: 3,
  // A suite that fails in its set-up leaves its loopback servers open.
  forceExit: true,
  globalSetup: '<rootDir>/e2e/cluster/setup.js',
  testSequencer: '<rootDir>/e2e/harness/sequencer.js',
  workerIdleMemoryLimit: '1GB',
  projects: [
    { ...shared, displayName: 'unit', testMatch: ['<rootDir>/**/*.spec.ts'] },
    { ...shared, displayName: 'e2e', testMatch: ['<rootDir>/e2e/**/*.e2e-spec.ts'] },
  ],
};

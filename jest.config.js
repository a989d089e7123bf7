import { availableParallelism } from 'node:os';
import { SWC_OPTIONS } from './test/support/jest/typescript-hooks.js';

export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  runtime: '<rootDir>/test/support/jest/runtime.js',
  extensionsToTreatAsEsm: ['.ts', '.tsx'],
  transform: { '\\.tsx?$': ['@swc/jest', SWC_OPTIONS] },
  globalSetup: '<rootDir>/test/support/jest/stay-on-loopback.js',
  testSequencer: '<rootDir>/test/support/jest/sequencer.js',
  testTimeout: 120_000,
  // Jest's default leaves a core idle, which doubles the time on two.
  maxWorkers: Math.min(availableParallelism(), 4),
  workerIdleMemoryLimit: '1GB',
};

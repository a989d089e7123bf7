import all from './jest.config.js';

export default { ...all, testPathIgnorePatterns: ['\\.slow\\.test\\.ts$'] };

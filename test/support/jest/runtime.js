// Jest's sandbox loads the AWS SDK and all the rest again for each test file, and then runs them slowly. This
// runtime hands test files to Node's own loader, so a worker loads the product and its dependencies once.
import { readFileSync } from 'node:fs';
import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
import Runtime from 'jest-runtime';

const TEST_GLOBALS = ['describe', 'test', 'it', 'expect', 'beforeAll', 'beforeEach', 'afterEach', 'afterAll'];
/** `expect.any` knows these by identity. */
const CONSTRUCTORS = ['String', 'Number', 'Boolean', 'BigInt', 'Function', 'Object', 'Array'];
/** The matchers know these by `instanceof`. With the sandbox's own, any two Dates or Errors could pass as equal. */
const SHARED_TYPES = { Date, Error, Map, RegExp, Set };

const USES_JEST_OBJECT = /\bjest\.[a-z]/;

let filesLoaded = 0;

register('./typescript-hooks.js', import.meta.url);
process.setSourceMapsEnabled(true);

export default class NodeLoaderRuntime extends Runtime {
  #environmentBefore = { ...process.env };
  /** The `jest` object (fake timers, mocks) and coverage work only in the sandbox. */
  #needsSandbox;

  constructor(...args) {
    super(...args);
    const [, environment, , , , { collectCoverage }, testPath] = args;
    this.#needsSandbox = collectCoverage || USES_JEST_OBJECT.test(readFileSync(testPath, 'utf8'));
    // Before the matchers load, since some keep a list of constructors.
    if (!this.#needsSandbox) Object.assign(environment.global, SHARED_TYPES);
  }

  async unstable_importModule(path, moduleName) {
    if (this.#needsSandbox) return super.unstable_importModule(path, moduleName);
    const sandbox = this._environment.global;
    for (const name of TEST_GLOBALS) globalThis[name] = sandbox[name];
    const { any } = sandbox.expect;
    sandbox.expect.any = (type) => any(CONSTRUCTORS.includes(type?.name) ? sandbox[type.name] : type);
    // Jest's formatter knows only the source maps of what Jest has loaded.
    Error.prepareStackTrace = undefined;
    Error.stackTraceLimit = 20;
    await import(`${pathToFileURL(path).href}?${++filesLoaded}`);
  }

  teardown() {
    for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name);
    Object.assign(process.env, this.#environmentBefore);
    super.teardown();
  }
}

// Gives a piece of work its own `process` and `console`, so that commands can run side by side in one process.
import { AsyncLocalStorage } from 'node:async_hooks';
import { Console } from 'node:console';
import { Readable, Writable } from 'node:stream';

const current = new AsyncLocalStorage<{ process: object; console: Console }>();
let running = 0;

for (const name of ['process', 'console']) {
  const real = globalThis[name];
  Object.defineProperty(globalThis, name, {
    configurable: true,
    get: () => current.getStore()?.[name] ?? real,
  });
}

/** `output` grows as the work prints. The working folder is the real one, so runs that overlap must agree on it. */
export function withOwnProcess({ stdin = '', env, cwd = undefined }, work: () => Promise<void>) {
  const output = { stdout: '', stderr: '' };
  const [stdout, stderr] = ['stdout', 'stderr'].map(
    (name) =>
      new Writable({
        write(chunk, _encoding, written) {
          output[name] += chunk;
          written();
        },
      }),
  );
  const own = { stdin: Readable.from([Buffer.from(stdin)]), stdout, stderr, env, exitCode: 0 };
  const real = process;
  const globals = {
    process: new Proxy(own, { get: (_, key) => (key in own ? own : real)[key] }),
    console: new Console({ stdout, stderr, colorMode: false }),
  };

  async function run() {
    const folder = real.cwd();
    if (cwd) real.chdir(cwd);
    running += 1;
    try {
      await current.run(globals, work);
      return { code: own.exitCode, ...output };
    } finally {
      if (cwd) real.chdir(folder);
      // While it is on, it slows every promise.
      if (--running === 0) current.disable();
    }
  }
  return { output, done: run() };
}

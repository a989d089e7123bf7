import { join } from 'node:path';
import { MINUTE } from '../../functions/platform/clock';
import { type FunctionName, FUNCTIONS } from '../../functions/platform/topology';
import { bundleEntries, bundleFunction, bundleHandler } from '../../lib/bundle';
import { REGION } from '../../local/aws/protocol';
import type { AwsCall } from '../../local/aws/server';
import { type Stack, startStack } from '../../local/stack';
import { type Instance, startInstance } from './instance';
import type { Measured } from './runtime';

const MEASURED: FunctionName[] = ['mcp', 'notify', 'pages', 'order-worker', 'ingest'];
const PROGRAMS = ['floor', 'bare-parse', 'read-feed'] as const;
export type Program = FunctionName | (typeof PROGRAMS)[number];

export interface Invocation extends Measured<unknown> {
  name: FunctionName;
  event: unknown;
}

/** What the stack's own functions did while something ran. */
export interface Recording {
  invocations: Invocation[];
  awsCalls: AwsCall[];
  logLines: string[];
}

/** Runs the stand-ins in this process, and each bundle in a child process. */
export interface Harness {
  stack: Stack;
  /** For scratch files. */
  folder: string;
  /** A new process, which the caller stops. */
  start(program: Program, extraEnv?: NodeJS.ProcessEnv): Instance;
  /** Ends the stack's instances, so that each function's next call is a cold start. */
  stopInstances(): Promise<void>;
  record(work: () => Promise<unknown>): Promise<Recording>;
  stop(): Promise<void>;
}

const isFunction = (program: string): program is FunctionName => program in FUNCTIONS;

export async function startHarness(folder: string): Promise<Harness> {
  await Promise.all([
    ...MEASURED.map((name) => bundleFunction(name, join(folder, name))),
    bundleEntries({ index: 'bench/harness/runtime.ts' }, join(folder, 'runtime')),
    ...PROGRAMS.map((name) => bundleHandler(`bench/programs/${name}.ts`, join(folder, name))),
  ]);
  const instances: Instance[] = [];
  let recording: Recording | undefined;

  function start(program: Program, extraEnv?: NodeJS.ProcessEnv): Instance {
    return startInstance({
      runtimeFile: join(folder, 'runtime/index.mjs'),
      folder: join(folder, program),
      timeoutMs: isFunction(program) ? FUNCTIONS[program].timeoutSeconds * 1000 : MINUTE,
      writeLine: (line) => recording?.logLines.push(line),
      env: {
        ...stack.runtime.env,
        ...extraEnv,
        AWS_ENDPOINT_URL: stack.aws.endpoint,
        AWS_REGION: REGION,
        AWS_ACCESS_KEY_ID: program,
        AWS_SECRET_ACCESS_KEY: 'local',
        AWS_EC2_METADATA_DISABLED: 'true',
        AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
        // Lambda has no AWS profile either.
        HOME: folder,
      },
    });
  }

  function serve(name: FunctionName): (event: unknown) => Promise<unknown> {
    const instance = start(name);
    instances.push(instance);
    return async (event) => {
      const measured = await instance.invoke(event);
      recording?.invocations.push({ ...measured, name, event });
      return measured.result;
    };
  }

  const stack = await startStack({
    scheduled: false,
    loadHandler: async (name) => ({ createHandler: () => serve(name) }),
    writeLine: (line, source) => process.stderr.write(`${source} ${line}\n`),
  });
  stack.aws.observe((call) => isFunction(call.caller) && recording?.awsCalls.push(call));

  async function stopInstances(): Promise<void> {
    await stack.queues.idle();
    stack.functions.coldStart();
    await Promise.all(instances.splice(0).map((instance) => instance.stop()));
  }

  return {
    stack,
    folder,
    start,
    stopInstances,
    async record(work) {
      const made: Recording = (recording = { invocations: [], awsCalls: [], logLines: [] });
      await work();
      await stack.queues.idle();
      recording = undefined;
      return made;
    },
    stop: () => stopInstances().then(stack.stop),
  };
}

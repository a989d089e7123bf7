import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { Measured, InvokeRequest, Reply } from './runtime';

/** The Node that runs every bundle. */
export const LAMBDA_NODE = process.env.CHATSHOP_LAMBDA_NODE || process.execPath;

/** One bundle in a process of its own, as one Lambda instance. */
export interface Instance {
  invoke<Result>(event: unknown): Promise<Measured<Result>>;
  stop(): Promise<void>;
}

interface InstanceOptions {
  runtimeFile: string;
  folder: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  writeLine(line: string): void;
}

export function startInstance({ runtimeFile, folder, env, timeoutMs, writeLine }: InstanceOptions): Instance {
  const child = fork(runtimeFile, {
    execPath: LAMBDA_NODE,
    execArgv: [],
    cwd: folder,
    env,
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  createInterface({ input: child.stdout as Readable }).on('line', writeLine);
  const waiting = new Map<number, (reply: Reply) => void>();
  let calls = 0;
  child.on('message', (reply: Reply) => waiting.get(reply.id)?.(reply));
  const exited = once(child, 'exit').then(() => {
    for (const [id, settle] of waiting) settle({ id, error: `The process for ${folder} exited.` });
  });

  return {
    async invoke<Result>(event: unknown) {
      const request: InvokeRequest = { id: calls++, event, timeoutMs };
      const reply = await new Promise<Reply>((resolve) => {
        waiting.set(request.id, resolve);
        child.send(request);
      });
      waiting.delete(request.id);
      if ('error' in reply) throw new Error(reply.error);
      return reply.measured as Measured<Result>;
    },
    async stop() {
      child.disconnect();
      await exited;
    },
  };
}

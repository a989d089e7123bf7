import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { CommanderError } from 'commander';
import { withOwnProcess } from './own-process';

const ROOT = join(import.meta.dirname, '../..');

export interface CliOptions {
  /** The stack that the command acts on. */
  stack?: { url: string };
  stdin?: string;
  env?: Record<string, string | undefined>;
  cwd?: string;
}

function environmentFor({ stack, env }: CliOptions) {
  // With no stack given, the command must not find a developer's own on the default port.
  const CHATSHOP_LOCAL_PORT = stack ? new URL(stack.url).port : '9';
  const all = { ...process.env, CHATSHOP_STAGE: undefined, CHATSHOP_LOCAL_PORT, ...env };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

/** Left alone, commander writes to the real streams and ends the real process. */
function redirect(command) {
  command.exitOverride().configureOutput({
    writeOut: (text) => process.stdout.write(text),
    writeErr: (text) => process.stderr.write(text),
    getOutHasColors: () => false,
    getErrHasColors: () => false,
  });
  command.commands.forEach(redirect);
}

/** Starts a command in this process. `output` grows as it prints, and `done` resolves when it ends. */
export function startCli(args: string[], options: CliOptions = {}) {
  return withOwnProcess({ ...options, env: environmentFor(options) }, async () => {
    const { program, runProgram } = await import('../../bin/program');
    redirect(program);
    await runProgram(args).catch((error) => {
      if (!(error instanceof CommanderError)) throw error;
      process.exitCode = error.exitCode;
    });
  });
}

/** Runs a command in this process, and resolves to `{ code, stdout, stderr }` whatever the code. */
export function runCli(args: string[], options?: CliOptions) {
  return startCli(args, options).done;
}

/** Starts the CLI as a process, which takes seconds. For `dev`, signals, pipes and the like. */
export function spawnCli(args: string[], options: CliOptions = {}) {
  const { stdin = '', cwd = ROOT } = options;
  const env = environmentFor(options);
  const child = spawn(process.execPath, [join(ROOT, 'bin/chatshop.js'), ...args], { cwd, env });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  // A command may exit without reading its input.
  child.stdin.on('error', () => undefined).end(stdin);
  const done = once(child, 'close').then(([code]) => ({ code: code as number | null, ...output }));
  return { child, output, done };
}

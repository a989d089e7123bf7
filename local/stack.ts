import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import type { PayuHosts } from '../functions/payu/endpoints';
import { type Clock, MINUTE, SECOND, systemClock } from '../functions/platform/clock';
import { entriesOf } from '../functions/platform/collections';
import type { Runtime } from '../functions/platform/runtime';
import { type FunctionName, FUNCTIONS } from '../functions/platform/topology';
import { buildWidget } from '../widget/build';
import { type LocalAws, startAws } from './aws/server';
import { sweepExpired } from './aws/tables';
import { claimDataDir } from './data-dir';
import { close, listen } from './http';
import { createFunctions, type Functions, type HandlerModule } from './lambda/functions';
import { createGateway, type Gateway } from './lambda/gateway';
import { type Pollers, startPollers } from './lambda/pollers';
import { runSchedule } from './lambda/schedule';
import { createMerchantEndpoint, type MerchantEndpoint } from './merchant-endpoint';
import { emptyLedger } from './payu/ledger';
import { createPayuSimulator, type PayuSimulator } from './payu/simulator';
import { storedAccounts } from './payu-accounts';
import { createRouter } from './router';
import { openSaved } from './saved';
import { stageSettings } from './settings';

const SWEEP_EVERY_MS = 10 * MINUTE;
/** How long `stop` lets running functions finish. */
const GRACE_MS = 2 * SECOND;

export interface StackOptions {
  /** 0, the default, takes any free port. */
  port?: number;
  dataDir?: string;
  clock?: Clock;
  /** Whether the every-minute schedule and the TTL sweeper run by themselves. They do by default. */
  scheduled?: boolean;
  /** Opens a second port, with the product's routes only, for a tunnel that serves `publicUrl`. */
  tunnel?: { publicUrl: string; port: number };
  payuSandbox?: PayuHosts;
  /** Overrides the stack's default settings. */
  settings?: Runtime['env'];
  /** Loads a function from somewhere other than its source, such as a synthesized bundle. */
  loadHandler?: (name: FunctionName) => Promise<HandlerModule>;
  /** The `fetch` that functions are given. */
  fetch?: typeof fetch;
  writeLine(line: string, source: string): void;
}

export interface Stack {
  url: string;
  /** Where a tunnel should forward to. */
  tunnelTarget?: string;
  /** The operator's runtime, which has every setting. */
  runtime: Runtime;
  aws: LocalAws;
  functions: Functions;
  queues: Pollers;
  payu: PayuSimulator;
  endpoint: MerchantEndpoint;
  /** Runs the schedule once, and resolves when the queues are idle. */
  tick(): Promise<void>;
  sweepExpired(): Promise<void>;
  stop(): Promise<void>;
}

type OnStop = (step: () => unknown) => void;

/** Listens at once, so a busy port fails early. Requests wait until `serve` is called. */
async function openPort(port: number, onStop: OnStop): Promise<{ url: string; serve(by: Gateway): void }> {
  let serve: (by: Gateway) => void = () => undefined;
  const ready = new Promise<Gateway>((resolve) => (serve = resolve));
  const server = createServer((request, response) => {
    ready.then((handle) => handle(request, response)).catch(() => response.destroy());
  });
  const url = await listen(server, port);
  onStop(() => close(server));
  return { url, serve };
}

/** A widget that does not build is reported, and fails only the requests that need it. */
async function writeWidget(onStop: OnStop, onFailure: (error: unknown) => void): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'chatshop-'));
  onStop(() => rm(folder, { recursive: true, force: true }));
  const path = join(folder, 'widget.html');
  await buildWidget().then((html) => writeFile(path, html), onFailure);
  return path;
}

async function assemble(options: StackOptions, onStop: OnStop): Promise<Omit<Stack, 'stop'>> {
  const { port = 0, dataDir, clock = systemClock, scheduled = true, tunnel, writeLine } = options;
  const main = await openPort(port, onStop);
  const tunnelPort = tunnel && (await openPort(tunnel.port, onStop));
  // On the main port, a function's call to PayU would wait to be accepted behind a crowd of buyers.
  const payuPort = await openPort(0, onStop);
  const { url } = main;
  if (dataDir !== undefined) onStop(claimDataDir(dataDir));

  const onCrash = (source: string, error: unknown): void =>
    writeLine(JSON.stringify({ level: 'ERROR', message: 'Crashed', error: inspect(error) }), source);
  const functions = createFunctions({
    clock,
    runtimeOf: (name) => runtimeOf(name),
    loadHandler: options.loadHandler,
    onCrash,
  });
  const aws = await startAws({
    clock,
    dataDir,
    invoke(functionName, event) {
      const [name] =
        entriesOf(FUNCTIONS).find(([name]) => functionName.replace(/^chatshop-local-/, '') === name) ?? [];
      return name && functions.invoke(name, event);
    },
  });
  aws.ses.onFeedback((Message) => {
    // A crash has been logged by now.
    functions.invoke('mail-feedback', { Records: [{ Sns: { Message } }] }).catch(() => undefined);
  });
  onStop(() => aws.stop());
  onStop(() => Promise.race([functions.settled(), sleep(GRACE_MS, undefined, { ref: false })]));

  const env: Runtime['env'] = {
    ...aws.settings,
    ...stageSettings({
      url,
      publicUrl: tunnel?.publicUrl,
      payuUrl: payuPort.url,
      payuSandbox: options.payuSandbox,
    }),
    WIDGET_FILE: await writeWidget(onStop, (error) => onCrash('widget', error)),
    ...options.settings,
  };
  const runtimeOf = (caller: string): Runtime => ({
    env,
    aws: aws.clientOptions(caller),
    clock,
    fetch: options.fetch ?? fetch,
    writeLine: (line) => writeLine(line, caller),
  });
  const [operator, own] = [runtimeOf('operator'), runtimeOf('local')];

  const ledger = openSaved(dataDir, 'payu', emptyLedger());
  const payu = createPayuSimulator({
    clock,
    origin: url,
    ledger: ledger.value,
    onChange: ledger.save,
    accounts: storedAccounts(aws, own),
    async sendWebhook({ merchantKey, contentType, body }) {
      const init = { method: 'POST', headers: { 'content-type': contentType }, body };
      const reply = await fetch(`${url}/payu/notify?merchantKey=${merchantKey}`, init);
      await reply.arrayBuffer();
      return reply.status;
    },
  });
  const endpoint = createMerchantEndpoint(own, dataDir);
  const gateway = createGateway(functions, clock);
  const router = createRouter({ gateway, payu, endpoint, ses: aws.ses, operator });
  main.serve(router);
  payuPort.serve(router);
  tunnelPort?.serve(gateway);

  const queues = startPollers(aws.sqs, functions);
  onStop(() => queues.stop());
  const every = (ms: number, job: () => Promise<void>): void => {
    // A failed run is simply followed by the next one.
    const timer = setInterval(() => void job().catch(() => undefined), ms);
    onStop(() => clearInterval(timer));
  };
  if (scheduled) {
    every(MINUTE, () => runSchedule(functions, clock));
    every(SWEEP_EVERY_MS, () => sweepExpired(own));
  }

  return {
    url,
    tunnelTarget: tunnelPort?.url,
    runtime: operator,
    aws,
    functions,
    queues,
    payu,
    endpoint,
    tick: () => runSchedule(functions, clock).then(queues.idle),
    sweepExpired: () => sweepExpired(own),
  };
}

/** The whole system on 127.0.0.1: the real handlers over stand-ins for AWS, PayU and the merchants' servers. */
export async function startStack(options: StackOptions): Promise<Stack> {
  const steps: (() => unknown)[] = [];
  async function stop(): Promise<void> {
    for (const step of steps.splice(0).reverse()) await step();
  }
  try {
    return { ...(await assemble(options, (step) => steps.push(step))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

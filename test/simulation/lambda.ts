import { createHandler as mcp } from '../../functions/handlers/mcp';
import { createHandler as notify } from '../../functions/handlers/notify';
import { createHandler as orderWorker } from '../../functions/handlers/order-worker';
import { createHandler as pages } from '../../functions/handlers/pages';
import { createHandler as storeWebhook } from '../../functions/handlers/store-webhook';
import { createHandler as tick } from '../../functions/handlers/tick';
import { SECOND } from '../../functions/platform/clock';
import { FUNCTIONS } from '../../functions/platform/topology';
import { jsonReply } from './aws';

const HANDLERS = { mcp, notify, pages, tick, 'order-worker': orderWorker, 'store-webhook': storeWebhook };

const timeoutError = () => Object.assign(new Error('Timed out'), { name: 'TimeoutError' });

/** Plays Lambda for the real handlers: one invocation per instance, and every outside call open to a fault. */
export function createLambda({ timeline, random, aws, env, drawFault, outside, onLog }) {
  const warm = Object.fromEntries(Object.keys(HANDLERS).map((name) => [name, []]));

  /** Lets `effect` end the wait, unless the invocation has been killed: then nothing of it ever runs again. */
  function waitFor(invocation, ms, effect) {
    invocation.waiting += 1;
    return new Promise((resolve, reject) => {
      const ending = (end) => (value) => {
        invocation.waiting -= 1;
        if (!invocation.killed) end(value);
      };
      timeline.after(ms, () => effect(ending(resolve), ending(reject)));
    });
  }

  function outsideCall(invocation, { site, run, refusal, timeoutMs, latencyMs }) {
    const fault = drawFault(`${invocation.name}: ${site}`);
    invocation.wasStruck ||= fault !== undefined;
    return waitFor(invocation, random.between(1, latencyMs), async (resolve, reject) => {
      if (fault === 'fail' || fault === 'throttle') return resolve(refusal(fault));
      if (fault === 'timeOutLate')
        timeline.after(timeoutMs + random.between(1, 20 * SECOND), () => run({ late: true }));
      const reply = !fault || fault.endsWith('After') ? await run({}) : undefined;
      if (fault?.startsWith('kill')) return invocation.kill();
      if (fault) return timeline.after(timeoutMs, () => reject(timeoutError()));
      timeline.after(random.between(1, latencyMs), () => resolve(reply));
    });
  }

  function createInstance(name) {
    const instance = {};
    const sleep = (ms) => waitFor(instance.invocation, ms, (resolve) => resolve());
    const sendToAws = ({ site, run, isDynamo }) => {
      const throttled = isDynamo ? 'ProvisionedThroughputExceededException' : 'ThrottlingException';
      const refusal = (fault) =>
        fault === 'fail' ? jsonReply(403, { __type: 'Refused' }) : jsonReply(400, { __type: throttled });
      return outsideCall(instance.invocation, { site, run, refusal, timeoutMs: 5 * SECOND, latencyMs: 15 });
    };
    const fetch = (url, { signal, dispatcher, ...init }) => {
      const refusal = (fault) => new Response(null, { status: fault === 'fail' ? 500 : 429 });
      return outsideCall(instance.invocation, {
        ...outside(String(url), init),
        refusal,
        timeoutMs: 8 * SECOND,
        latencyMs: 300,
      });
    };
    instance.handler = HANDLERS[name]({
      env,
      fetch,
      aws: aws.clientOptions(sendToAws, sleep),
      clock: { now: timeline.now, sleep, timeout: () => new AbortController().signal },
      writeLine: (line) => onLog(line, instance.invocation),
    });
    return instance;
  }

  /** Resolves to undefined if the function is killed, times out or throws. */
  return function invoke(name, event) {
    const instance = warm[name].pop() ?? createInstance(name);
    const timeoutMs = FUNCTIONS[name].timeoutSeconds * SECOND;
    const endsAt = timeline.now() + timeoutMs;
    return new Promise((resolve) => {
      const invocation = { name, waiting: 0, killed: false, wasStruck: false };
      function end(result) {
        cancelTimeout();
        timeline.running.delete(invocation);
        // Calls that it left running stay frozen, as they do on Lambda.
        if (!invocation.killed && invocation.waiting === 0) warm[name].push(instance);
        invocation.killed = true;
        resolve(result);
      }
      invocation.kill = () => {
        invocation.killed = true;
        end();
      };
      const cancelTimeout = timeline.after(timeoutMs, invocation.kill);
      instance.invocation = invocation;
      timeline.running.add(invocation);
      const context = { awsRequestId: 'simulated', getRemainingTimeInMillis: () => endsAt - timeline.now() };
      instance.handler(event, context).then(end, (error) => {
        onLog(JSON.stringify({ level: 'ERROR', error: error.stack }), invocation);
        end();
      });
    });
  };
}

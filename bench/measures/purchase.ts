import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { getEncoding } from 'js-tiktoken';
import { mapValues, sum } from '../../functions/platform/collections';
import type { Invocation, Harness } from '../harness/harness';
import { rpcBody } from '../harness/requests';
import type { RoundTrip } from '../harness/runtime';
import { callMcp, buy, type Purchase } from '../harness/shopper';
import { type Distribution, distributionOf } from '../harness/statistics';
import { type Cost, costOf } from './cost';
import { type Timing, timingOf } from './latency';

const WARM_UP_PURCHASES = 5;
const PURCHASES = 25;
/** Every product in that shop has a stock count. */
const CART = { searchQuery: 'copper bottle', lines: 3, quantity: 1 };

export interface PurchaseFigures {
  awsRoundTrips: Distribution;
  payuCalls: Distribution;
  /** By tool, or by function. */
  steps: Record<string, Timing>;
  tokens: Record<'instructions' | 'descriptors' | 'results' | 'total', number>;
  cost: Cost;
}

/** Counts sequential round trips. Requests that overlap count as one. */
function countSequential(trips: RoundTrip[]): number {
  let [length, answeredAt] = [0, -Infinity];
  for (const trip of trips.toSorted((a, b) => a.answeredAt - b.answeredAt)) {
    if (trip.sentAt >= answeredAt) [length, answeredAt] = [length + 1, trip.answeredAt];
  }
  return length;
}

function stepOf({ name, event }: Invocation): string {
  if (name !== 'mcp') return name;
  const { body = '' } = event as APIGatewayProxyEventV2;
  return (JSON.parse(body) as { params: { name: string } }).params.name;
}

/** Both forms of each result are counted, though a host may show the model only one. */
async function countTokens(
  { stack }: Harness,
  { merchantKey, results }: Purchase,
): Promise<PurchaseFigures['tokens']> {
  const clientInfo = { name: 'bench', version: '1' };
  const initialize = rpcBody('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  const { instructions } = await callMcp<{ instructions: string }>(stack, merchantKey, initialize);
  const { tools } = await callMcp<{ tools: Tool[] }>(stack, merchantKey, rpcBody('tools/list'));
  const seenTools = tools.filter(({ _meta }) => _meta?.['openai/visibility'] === 'public');
  const seenResults = Object.entries(results).filter(([name]) =>
    seenTools.some((tool) => tool.name === name),
  );

  const encoding = getEncoding('o200k_base');
  const counts = mapValues(
    {
      instructions,
      descriptors: JSON.stringify(
        seenTools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
      ),
      results: JSON.stringify(
        seenResults.map(([, { structuredContent, content }]) => [structuredContent, content]),
      ),
    },
    (text) => encoding.encode(text).length,
  );
  return { ...counts, total: sum(Object.values(counts)) };
}

/** Purchases one at a time, from warm functions, each followed through to the merchant's endpoint. */
export async function measurePurchases(harness: Harness): Promise<PurchaseFigures> {
  async function purchase(): Promise<Purchase> {
    const made = await buy(harness.stack, 'small', CART);
    await harness.stack.queues.idle();
    return made;
  }
  for (let count = 0; count < WARM_UP_PURCHASES; count++) await purchase();
  const recording = await harness.record(async () => {
    for (let count = 0; count < PURCHASES; count++) await purchase();
  });

  const steps: Record<string, Invocation[]> = {};
  for (const invocation of recording.invocations) (steps[stepOf(invocation)] ??= []).push(invocation);
  const tripsVia = (way: RoundTrip['via']): RoundTrip[][] =>
    (steps.createPaymentLink ?? []).map(({ trips }) => trips.filter(({ via }) => via === way));
  return {
    awsRoundTrips: distributionOf(tripsVia('aws').map(countSequential)),
    payuCalls: distributionOf(tripsVia('fetch').map((trips) => trips.length)),
    steps: mapValues(steps, timingOf),
    tokens: await countTokens(harness, await purchase()),
    cost: costOf(recording, PURCHASES),
  };
}

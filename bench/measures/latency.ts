import assert from 'node:assert/strict';
import { productKey, productPartitions } from '../../functions/catalog/store';
import { mapValues } from '../../functions/platform/collections';
import type { HttpResponse } from '../../functions/platform/http';
import { productId, searchQuery } from '../harness/catalog';
import type { Program, Harness } from '../harness/harness';
import type { Instance } from '../harness/instance';
import { mcpEvent, resultOf, rpcBody } from '../harness/requests';
import type { Measured } from '../harness/runtime';
import { interleave, type Distribution, distributionOf } from '../harness/statistics';
import { PLAIN_PARTITION, type SHOPS } from './catalogs';

const PAGE_SIZE = 20;
const COLD_ROUNDS = 15;
const FIRST_SEARCH_ROUNDS = 5;
const WARM_UP_ROUNDS = 300;
const WARM_ROUNDS = 700;
/** Baselines that read the whole catalog run only every 165th round, whose query is one correctly spelled word. */
const SLOW_EVERY = 165;

type Shop = keyof typeof SHOPS;

export interface Timing {
  totalMs: Distribution;
  ownMs: Distribution;
}

/** Settings for the baselines, so that they need none of the product's code. */
const BASELINE_ENV = {
  KNOWN_KEYS: JSON.stringify(
    Array.from({ length: PAGE_SIZE }, (_, at) => productKey('small', productId(at))),
  ),
  PARTITIONS: PLAIN_PARTITION,
};
/** Points the plain baseline at chatshop's partitions, which it reads in parallel and parses faster. */
const SHARDED_ENV = { PARTITIONS: productPartitions('small').join(',') };

export const timingOf = (calls: Measured<unknown>[]): Timing => ({
  totalMs: distributionOf(calls.map(({ totalMs }) => totalMs)),
  ownMs: distributionOf(calls.map(({ ownMs }) => ownMs)),
});

async function listTools({ stack }: Harness, instance: Instance, shop: Shop): Promise<void> {
  const { result } = await instance.invoke<HttpResponse>(mcpEvent(stack.url, shop, rpcBody('tools/list')));
  assert(resultOf<{ tools: unknown[] }>(result).tools.length > 0);
}

async function search(
  { stack }: Harness,
  instance: Instance,
  shop: Shop,
  round: number,
): Promise<Measured<unknown>> {
  const body = rpcBody('tools/call', {
    name: 'listProducts',
    arguments: { searchQuery: searchQuery(round) },
  });
  const call = await instance.invoke<HttpResponse>(mcpEvent(stack.url, shop, body));
  const { products } = resultOf<{ structuredContent: { products: unknown[] } }>(
    call.result,
  ).structuredContent;
  assert.equal(products.length, PAGE_SIZE);
  return { ...call, result: undefined };
}

/** From starting a process to its first `tools/list` reply, in milliseconds. */
export async function measureColdStarts(
  harness: Harness,
): Promise<Record<'chatshop' | 'floor' | 'plain' | 'peer', Distribution>> {
  const coldStart = (program: Program) => async (): Promise<number> => {
    const startedAt = performance.now();
    const instance = harness.start(program, BASELINE_ENV);
    await listTools(harness, instance, 'small');
    const ms = performance.now() - startedAt;
    await instance.stop();
    return ms;
  };
  const times = await interleave(COLD_ROUNDS, {
    chatshop: coldStart('mcp'),
    floor: coldStart('floor'),
    plain: coldStart('plain'),
    peer: coldStart('peer'),
  });
  return mapValues(times, distributionOf);
}

/** A process that has only listed its tools must fetch and open the search file. */
export async function measureFirstSearches(harness: Harness): Promise<Record<Shop, Timing>> {
  const firstSearch = (shop: Shop) => async (round: number) => {
    const instance = harness.start('mcp');
    await listTools(harness, instance, shop);
    return search(harness, instance, shop, round).finally(instance.stop);
  };
  const calls = await interleave(FIRST_SEARCH_ROUNDS, {
    small: firstSearch('small'),
    large: firstSearch('large'),
  });
  return mapValues(calls, timingOf);
}

export async function measureWarmSearches(
  harness: Harness,
): Promise<Record<'chatshop' | 'chatshopLarge' | 'floor' | 'plain' | 'plainSharded' | 'peer', Timing>> {
  const instances: Instance[] = [];
  function searcher(
    program: Program,
    shop: Shop,
    every = 1,
    env = {},
  ): (round: number) => Promise<Measured<unknown>[]> {
    const instance = harness.start(program, { ...BASELINE_ENV, ...env });
    instances.push(instance);
    return async (round) => (round % every === 0 ? [await search(harness, instance, shop, round)] : []);
  }
  const turns = {
    chatshop: searcher('mcp', 'small'),
    chatshopLarge: searcher('mcp', 'large'),
    floor: searcher('floor', 'small'),
    plain: searcher('plain', 'small', SLOW_EVERY),
    plainSharded: searcher('plain', 'small', SLOW_EVERY, SHARDED_ENV),
    peer: searcher('peer', 'small', SLOW_EVERY),
  };
  await interleave(WARM_UP_ROUNDS, turns);
  const calls = await interleave(WARM_ROUNDS, turns);
  await Promise.all(instances.map((instance) => instance.stop()));
  return mapValues(calls, (turn) => timingOf(turn.flat()));
}

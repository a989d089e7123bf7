import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { productKey } from '../../functions/catalog/store';
import { mapValues } from '../../functions/platform/collections';
import type { HttpResponse } from '../../functions/platform/http';
import { productId, searchQuery } from '../harness/catalog';
import type { Program, Harness } from '../harness/harness';
import type { Instance } from '../harness/instance';
import { mcpEvent, resultOf, rpcBody } from '../harness/requests';
import type { Measured } from '../harness/runtime';
import { interleave, type Distribution, distributionOf } from '../harness/statistics';
import type { SHOPS } from './catalogs';

const PAGE_SIZE = 20;
const COLD_ROUNDS = 15;
const WARM_UP_ROUNDS = 300;
const WARM_ROUNDS = 700;
const SETTLE_MS = 2;

type Shop = keyof typeof SHOPS;

export interface Timing {
  totalMs: Distribution;
  ownMs: Distribution;
}

/** So that the floor needs none of the product's code. */
const FLOOR_ENV = {
  KNOWN_KEYS: JSON.stringify(
    Array.from({ length: PAGE_SIZE }, (_, at) => productKey('small', productId(at))),
  ),
};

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

/** From starting a process to its first reply, in milliseconds. */
async function measureCold(
  harness: Harness,
  ask: (instance: Instance, round: number) => Promise<unknown>,
): Promise<Record<'chatshop' | 'floor', Distribution>> {
  const coldStart =
    (program: Program) =>
    async (round: number): Promise<number> => {
      const startedAt = performance.now();
      const instance = harness.start(program, FLOOR_ENV);
      await ask(instance, round);
      const ms = performance.now() - startedAt;
      await instance.stop();
      return ms;
    };
  const times = await interleave(COLD_ROUNDS, { chatshop: coldStart('mcp'), floor: coldStart('floor') });
  return mapValues(times, distributionOf);
}

export function measureColdStarts(harness: Harness): ReturnType<typeof measureCold> {
  return measureCold(harness, (instance) => listTools(harness, instance, 'small'));
}

export function measureColdSearches(harness: Harness): ReturnType<typeof measureCold> {
  return measureCold(harness, (instance, round) => search(harness, instance, 'small', round));
}

export async function measureWarmSearches(
  harness: Harness,
): Promise<Record<'chatshop' | 'chatshopLarge' | 'floor', Timing>> {
  const instances: Instance[] = [];
  function searcher(program: Program, shop: Shop): (round: number) => Promise<Measured<unknown>> {
    const instance = harness.start(program, FLOOR_ENV);
    instances.push(instance);
    return async (round) => {
      const call = await search(harness, instance, shop, round);
      // chatshop replies before its count of the search is stored, which must not slow the next server's turn.
      await sleep(SETTLE_MS);
      return call;
    };
  }
  const turns = {
    chatshop: searcher('mcp', 'small'),
    chatshopLarge: searcher('mcp', 'large'),
    floor: searcher('floor', 'small'),
  };
  await interleave(WARM_UP_ROUNDS, turns);
  const calls = await interleave(WARM_ROUNDS, turns);
  await Promise.all(instances.map((instance) => instance.stop()));
  return mapValues(calls, timingOf);
}

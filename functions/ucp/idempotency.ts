import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { DAY, epochSeconds, SECOND } from '../platform/clock';
import { sha256 } from '../platform/hash';
import { upgradeOnRead } from '../platform/stored-format';
import { getItem } from '../platform/table';
import { changeItem, insertItem, type Versioned } from '../platform/versioned';
import type { Outcome } from './checkout';
import type { UcpContext } from './context';
import { ProtocolError } from './errors';

const KEY_LIFE_MS = 2 * DAY;
const POLL_MS = 100;

type Reply = Omit<Outcome, 'sent'>;

/** Its hashes are keyed by the idempotency key, which is not stored, so the table yields no details and no checkout id. */
interface KeyRecord extends Versioned {
  formatVersion: 1;
  requestHash: string;
  seed: string;
  /** Names the call that does the work, until `leaseUntil`. */
  holder: string;
  leaseUntil: number;
  /** JSON: `Reply`. */
  reply?: string;
  ttl: number;
}

const upgradeKeyRecord = upgradeOnRead<KeyRecord>('idempotency key');

const hmac = (key: string, text: string): string => createHmac('sha256', key).update(text).digest('hex');

/** The record, once it has a reply or this call holds its lease. */
async function claim({ orders, clock, deadline }: UcpContext, mine: KeyRecord): Promise<KeyRecord> {
  if (await insertItem(orders, mine)) return mine;
  while (clock.now() + POLL_MS < deadline) {
    const seen = await getItem(orders, { pk: mine.pk }, upgradeKeyRecord);
    if (!seen) break;
    if (seen.requestHash !== mine.requestHash)
      throw new ProtocolError(
        'idempotency_conflict',
        'That idempotency key was used for another request, so please use a new one.',
      );
    const { item } = await changeItem(orders, upgradeKeyRecord, seen, (each) =>
      each.reply || clock.now() < each.leaseUntil
        ? undefined
        : { ...each, holder: mine.holder, leaseUntil: mine.leaseUntil },
    );
    if (item && (item.reply || item.holder === mine.holder)) return item;
    await clock.sleep(POLL_MS);
  }
  throw new ProtocolError(
    'unavailable',
    'A request with this idempotency key is still running, so please send it again.',
  );
}

/**
 * Does the work once for each platform, operation and key, and replays its reply without the details. A failure is never replayed.
 * `newId` is unguessable, and the same on each try.
 */
export async function runOnce(
  context: UcpContext,
  { operation, key, request }: { operation: string; key: string | undefined; request: unknown },
  work: (newId: string) => Promise<Outcome>,
): Promise<Outcome & { newId: string; isReplay?: true }> {
  const { orders, merchant, platform, clock, deadline } = context;
  const seed = randomBytes(16).toString('hex');
  if (key === undefined) return { ...(await work(`ucp_${seed}`)), newId: `ucp_${seed}` };

  const record = await claim(context, {
    pk: `${merchant.merchantKey}#ucp-key#${sha256(JSON.stringify([platform.profileUrl, operation, key]))}`,
    formatVersion: 1,
    version: 1,
    requestHash: hmac(key, JSON.stringify(request)),
    seed,
    holder: randomUUID(),
    leaseUntil: deadline + 2 * SECOND,
    ttl: epochSeconds(clock.now() + KEY_LIFE_MS),
  });
  const newId = `ucp_${hmac(key, record.seed).slice(0, 32)}`;
  if (record.reply) return { ...(JSON.parse(record.reply) as Reply), newId, isReplay: true };

  let reply: Reply | undefined;
  try {
    const outcome = await work(newId);
    reply = { view: outcome.view, isEcho: outcome.isEcho };
    return { ...outcome, newId };
  } finally {
    await changeItem(orders, upgradeKeyRecord, record, (each) =>
      each.holder === record.holder
        ? { ...each, leaseUntil: 0, reply: reply && JSON.stringify(reply) }
        : undefined,
    );
  }
}

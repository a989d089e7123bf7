// A mailbox is an address's keyed hash. A plain hash could be reversed by guessing addresses.
import { createHmac, randomBytes } from 'node:crypto';
import type { Cipher, Sealed } from '../platform/cipher';
import { upgradeOnRead } from '../platform/stored-format';
import { getItem, type Table } from '../platform/table';
import { insertItem } from '../platform/versioned';
import { mailItemKey } from './reputation';

export interface MailboxDeps {
  adminTable: Table;
  /** The key is encrypted as buyer details are, so only those who may read an address can test a guess. */
  cipher: Cipher<{ merchantKey: string; buyerRef: string }, unknown>;
}

const upgradeKey = upgradeOnRead<{ key: Sealed }>('mailbox key');

/** Undefined if the merchant has never sent an email, and so has no key. */
export async function findMailbox(
  { adminTable, cipher }: MailboxDeps,
  merchantKey: string,
  address: string,
): Promise<string | undefined> {
  const stored = await getItem(adminTable, mailItemKey(merchantKey, 'key'), upgradeKey);
  if (!stored) return undefined;
  const key = await cipher.open<string>({ merchantKey, buyerRef: 'mail' }, stored.key);
  return createHmac('sha256', key).update(address.toLowerCase()).digest('hex').slice(0, 32);
}

/** Makes the merchant's key if it has none. */
export async function mailboxOf(deps: MailboxDeps, merchantKey: string, address: string): Promise<string> {
  const found = await findMailbox(deps, merchantKey, address);
  if (found) return found;
  const key = await deps.cipher.seal({ merchantKey, buyerRef: 'mail' }, randomBytes(32).toString('hex'));
  const item = { ...mailItemKey(merchantKey, 'key'), formatVersion: 1, key };
  await insertItem(deps.adminTable, item);
  return mailboxOf(deps, merchantKey, address);
}

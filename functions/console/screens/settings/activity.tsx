import type { ComponentChildren } from 'preact';
import { type AuditEntry, listAudit } from '../../../admin/audit';
import type { Actor } from '../../../admin/context';
import { formatTime } from '../../format';
import { Card, Empty, Pager } from '../../parts/blocks';
import { type ConsoleRequest, field, type Page, withQuery } from '../../route';
import { orderPath } from '../orders/words';
import { SETTINGS } from './save';

const PAGE_SIZE = 50;

const ACTIONS: Partial<Record<string, string>> = {
  'api_key.create': 'Made an API key',
  'api_key.revoke': 'Revoked an API key',
  'catalog.confirm_prices': 'Confirmed new prices',
  'catalog.confirm_shrink': 'Confirmed a smaller catalog',
  'catalog.preview': 'Previewed a catalog file',
  'catalog.publish': 'Published a catalog file',
  'catalog.push': 'Loaded a catalog file',
  'catalog.recount': 'Declared stock counts current',
  'catalog.sync': 'Updated the catalog',
  'console.sign_in': 'Signed in',
  'discount.add': 'Made a discount code',
  'discount.end': 'Ended a discount code',
  'emails.resume': 'Resumed emails to buyers',
  'merchant.add': 'Set up the shop',
  'merchant.check': 'Tested the shop’s connections',
  'merchant.resume': 'Reopened the shop',
  'merchant.rotate': 'Replaced credentials',
  'merchant.sandbox_order': 'Placed a test order',
  'merchant.suspend': 'Suspended the shop',
  'merchant.update': 'Changed settings',
  'order.erase': 'Deleted a buyer’s details',
  'order.export': 'Exported orders',
  'order.invoice': 'Downloaded an invoice',
  'order.mark_collected': 'Marked exported orders as collected',
  'order.redeliver': 'Sent an order again',
  'order.refund': 'Asked for a refund',
  'order.resolve': 'Marked an order as dealt with',
  'order.ship': 'Recorded a parcel',
  'order.view_buyer': 'Saw a buyer’s details',
  'report.gst': 'Downloaded a GST report',
  'report.invoices': 'Downloaded invoices',
  'report.sales': 'Downloaded a sales report',
  'settings.change': 'Changed settings',
};

/** A change of settings is recorded by their paths in the merchant's file. */
const SETTING_WORDS: [path: RegExp, words: string][] = [
  [/^fulfillment/, 'delivery'],
  [/^orderRules\.\w+Order/, 'order size'],
  [/^(orderRules|privacyPolicyUrl)/, 'policies'],
  [/^support/, 'contact'],
  [/^catalog\.synonyms/, 'search words'],
  [/^catalog/, 'catalog'],
];

const WHO: Record<Actor['kind'], string> = { console: '', cli: 'Service operator ', api: 'API key ' };

function subjectOf({ action, subject = '' }: AuditEntry): ComponentChildren {
  const [, invoiceNumber, rest] = /^([A-Z0-9]{16})\b(.*)/.exec(subject) ?? [];
  if (invoiceNumber && action.startsWith('order.'))
    return [<a href={orderPath({ invoiceNumber })}>{invoiceNumber}</a>, rest];
  if (action !== 'settings.change' && action !== 'merchant.update') return subject;
  const words = subject
    .split(', ')
    .map((path) => SETTING_WORDS.find(([each]) => each.test(path))?.[1] ?? path);
  return [...new Set(words)].join(', ');
}

export async function activityPage({ admin, query, path }: ConsoleRequest): Promise<Page> {
  const cursor = field(query, 'cursor');
  const { entries, nextCursor } = await listAudit(admin, { limit: PAGE_SIZE, cursor });
  const body = (
    <>
      <Card>
        {entries.length > 0 ? (
          <ul class="rows">
            {entries.map((entry) => (
              <li class="row">
                <div>
                  <b>{ACTIONS[entry.action] ?? entry.action.replace(/[._]/g, ' ')}</b> {subjectOf(entry)}
                  <small>
                    {WHO[entry.actor.kind]}
                    {entry.actor.name} · {formatTime(admin.merchant, entry.at)}
                  </small>
                </div>
              </li>
            ))}
          </ul>
        ) : (
          <Empty title="Nothing here">Every change, refund and export is listed here.</Empty>
        )}
      </Card>
      <Pager first={cursor && path} next={nextCursor && withQuery(path, { cursor: nextCursor })} />
    </>
  );
  return { title: 'Activity', back: SETTINGS, body };
}

import type { VNode } from 'preact';
import { urlsOf } from '../../../admin/merchants/urls';
import type { FulfillmentOption } from '../../../merchants/config/fulfillment';
import { formatMoney } from '../../../platform/money';
import { counted } from '../../../platform/counted';
import { Badge, Card, Copyable } from '../../parts/blocks';
import type { ConsoleRequest, Page } from '../../route';
import { SETTINGS } from './save';

function describe(option: FulfillmentOption, currency: string): string {
  const { fee, rates, freeAbove, deliveryDays: days, postalPrefixes } = option;
  return [
    fee !== undefined && (fee === 0 ? 'Free' : formatMoney(fee, currency)),
    rates && `${counted(rates.length, 'rate')} by place or weight`,
    freeAbove !== undefined && `free from ${formatMoney(freeAbove, currency)}`,
    days && `${days.min === days.max ? '' : `${days.min} to `}${counted(days.max, 'day')}`,
    postalPrefixes && 'some PIN codes only',
  ]
    .filter(Boolean)
    .join(' · ');
}

function LinkRow({ to, title, children }: { to: string; title: string; children: string }): VNode {
  return (
    <li>
      <a class="row onward" href={`${SETTINGS.href}/${to}`}>
        <span>
          <b>{title}</b>
          <small>{children}</small>
        </span>
      </a>
    </li>
  );
}

export function settingsPage({ admin: { merchant, runtime } }: ConsoleRequest): Page {
  const add = (
    <a class="button" href={`${SETTINGS.href}/delivery`}>
      Add an option
    </a>
  );
  const body = (
    <div class="columns">
      <div class="stack">
        <Card title="Delivery" action={add}>
          <ul class="rows">
            {merchant.fulfillment.options.map((option) => (
              <LinkRow to={`delivery/${option.id}`} title={option.label}>
                {describe(option, merchant.currency)}
              </LinkRow>
            ))}
          </ul>
        </Card>
        <Card>
          <ul class="rows">
            <LinkRow to="policies" title="Policies and contact">
              Refunds, cancellations, order size and how buyers reach you
            </LinkRow>
            <LinkRow to="keys" title="API keys">
              Let another program work with your orders
            </LinkRow>
            <LinkRow to="activity" title="Activity">
              Who did what, and when
            </LinkRow>
          </ul>
        </Card>
      </div>
      <div class="stack">
        <Card title="Connector URL">
          <p class="soft">Add this to ChatGPT or another assistant, and it can sell your products.</p>
          <Copyable text={urlsOf(runtime, merchant).connectorUrl} />
        </Card>
        <Card title="People">
          {merchant.console?.users.map(({ email, role }) => (
            <p>
              {email} <Badge>{role === 'owner' ? 'Owner' : 'Staff'}</Badge>
            </p>
          ))}
          <small>To change who signs in, or your PayU account, ask whoever runs this service.</small>
        </Card>
      </div>
    </div>
  );
  return { title: SETTINGS.label, body };
}

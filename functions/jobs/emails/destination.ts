import type { Email, SendOutcome } from '../../mail/mailer';
import type { Merchant } from '../../merchants/merchant';
import type { Order, OrderEvent } from '../../orders/order';
import { DAY, HOUR, MINUTE, SECOND } from '../../platform/clock';
import { sha256 } from '../../platform/hash';
import type { DeliveryDeps, DeliveryResult, Destination } from '../destination';

const ALARM_AFTER_MS = 15 * MINUTE;

interface EmailDestination extends Pick<Destination, 'name' | 'wants'> {
  /** None if there is no longer an address to write to. */
  emails(deps: DeliveryDeps, merchant: Merchant, order: Order, event: OrderEvent): Promise<Email[]> | Email[];
}

const RESULTS: Record<SendOutcome | 'no_address', DeliveryResult> = {
  sent: { ok: true, summary: 'Sent.' },
  paused: {
    ok: false,
    summary: "Waiting, as too many of this shop's emails bounced or were marked as spam.",
  },
  suppressed: {
    ok: false,
    giveUp: true,
    summary: 'Not sent, as an earlier email to the address bounced or was marked as spam.',
  },
  withheld: {
    ok: false,
    giveUp: true,
    summary: "Not sent, as a test order's emails go only to the shop's own addresses.",
  },
  no_address: { ok: false, giveUp: true, summary: "Not sent, as the buyer's details have been deleted." },
};

/** Only the error's name is kept, since SES's message can quote the address. */
function failure({ clock, log }: DeliveryDeps, since: number, error: unknown): DeliveryResult {
  const summary = `Could not be sent (${error instanceof Error ? error.name : 'Error'}).`;
  if (clock.now() >= since + ALARM_AFTER_MS) log.count('EmailsFailing', { reason: summary });
  else log.warn('Email failed', { reason: summary });
  return { ok: false, summary };
}

/** SES cannot tell a repeat, so a retry leaves out the recipients that an earlier attempt reached. */
export function emailDestination(spec: EmailDestination): Destination {
  const { name } = spec;

  async function sendAll(
    deps: DeliveryDeps,
    merchant: Merchant,
    order: Order,
    event: OrderEvent,
  ): Promise<DeliveryResult> {
    const { mailer } = deps;
    if (!mailer) throw new Error('The stage has no sender.');
    const { since = event.at, sentTo = [] } = event.deliveries[name] ?? {};
    const emails = await spec.emails(deps, merchant, order, event);
    if (emails.length === 0) return RESULTS.no_address;
    const results = await Promise.all(
      emails.map(async (email) => {
        const recipient = sha256(email.to).slice(0, 8);
        if (sentTo.includes(recipient)) return { ...RESULTS.sent, recipient };
        const result = await mailer.send(merchant, email).then(
          (outcome) => RESULTS[outcome],
          (error: unknown) => failure(deps, since, error),
        );
        return { ...result, recipient };
      }),
    );
    const unsent = results.filter(({ ok }) => !ok);
    const worst = unsent.find(({ giveUp }) => !giveUp) ?? unsent[0];
    if (!worst) return RESULTS.sent;
    // A buyer is always the only recipient, so no hash of a buyer's address is ever stored.
    const reached = results.filter(({ ok }) => ok).map(({ recipient }) => recipient);
    const summary = `Sent to ${reached.length} of ${emails.length}. ${worst.summary}`;
    return reached.length > 0 ? { ...worst, summary, sentTo: reached } : worst;
  }

  return {
    ...spec,
    timeoutMs: 25 * SECOND,
    retryDelaysMs: [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR],
    retryForMs: 3 * DAY,
    send: (deps, merchant, order, event) =>
      sendAll(deps, merchant, order, event).catch((error: unknown) => {
        deps.log.error('Could not write an email', error, { eventId: event.id });
        return { ok: false, summary: 'Could not be written.' };
      }),
  };
}

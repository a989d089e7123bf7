import { InputError } from '../../platform/errors';
import { parseExactJson } from '../../platform/exact-json';
import type { Receiver } from '../webhooks/receiver';
import { hasStandardSignature, standardKey } from '../webhooks/signatures';
import type { Message } from './event';
import { recordChanges, type ChangesDeps } from './record-changes';

const MAX_EVENTS = 1000;

/** One event, a list of them, or one a line. */
function messagesIn(body: string, deliveryId: string): Message[] {
  const whole = parseExactJson(body);
  const items = whole === undefined ? body.split('\n').filter((line) => line.trim() !== '') : [whole].flat();
  if (items.length > MAX_EVENTS) throw new InputError(`Send at most ${MAX_EVENTS} events in one request.`);
  return items.map((item, index) => ({
    value: typeof item === 'string' ? parseExactJson(item) : item,
    place: `${deliveryId.slice(0, 80)}:${index + 1}`,
  }));
}

/** A bad event is reported but answered with 200, or the sender would repeat it and send nothing after it. */
export function changesReceiver(deps: ChangesDeps): Receiver {
  return {
    isSigned: ({ request, receivedAt }, { webhookSecret }) =>
      hasStandardSignature(request, standardKey(webhookSecret), receivedAt),
    async jobsFor({ request: { body, headers } }) {
      await recordChanges(deps, messagesIn(new TextDecoder().decode(body), headers['webhook-id'] ?? ''));
      return [];
    },
  };
}

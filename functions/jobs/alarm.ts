import { MINUTE } from '../platform/clock';
import type { Destination } from './destination';

/** Raises the operator's alarm from the stored event, so that no crash or lost reply can drop it. */
export const alarm: Destination = {
  name: 'alarm',
  timeoutMs: 0,
  retryDelaysMs: [MINUTE],
  retryForMs: Infinity,
  wants: (_merchant, { type }) => type === 'order.needs_attention',
  send({ log }, { merchantKey }, _order, { id, payuId, reason }) {
    log.count('OrdersNeedingAttention', { merchantKey, eventId: id, payuId, reason });
    return Promise.resolve({ ok: true, summary: 'Raised.' });
  },
};

import { DAY } from '../platform/clock';
import {
  activityAddition,
  addToCounters,
  type CounterDeps,
  counterPartition,
  INSIGHT_DAYS,
  utcDay,
  withoutWaiting,
} from './counters';

/** Later ones are counted without their text, so a flood cannot grow what Insight reads. */
const MAX_MISSED_A_DAY = 100;
/** As for a synonym. */
const MAX_TEXT_LENGTH = 80;
/** Starts the attribute that counts one text. */
export const MISSED_PREFIX = 'text ';

/** Also a UPI id, and an address that is spaced or spelled out. */
const EMAIL =
  /\S*\s*(?:@|[([]at[)\]])\s*\S*(?:\s(?:\.|dot\s)\s*\S+)*|\S+\sat\s\S+(?:\sdot\s\S+|\.\p{L}{2,}\S*)/gu;
/** Six digits or more, however they are grouped: the shortest phone number that the buyer's form takes. */
const LONG_NUMBER = /[+(]*\p{Nd}(?:[^\p{L}\p{Nd}]*\p{Nd}){5,}/gu;

/** What may be kept of a search. Empty if nothing may. */
function keptText(query: string): string {
  const plain = query.normalize('NFKC').toLowerCase();
  const tidy = (text: string): string => text.replace(/[\s\p{Cc}\p{Cs}]+/gu, ' ').trim();
  const text = tidy(tidy(plain).replace(EMAIL, ' ').replace(LONG_NUMBER, ' '));
  return text.length <= MAX_TEXT_LENGTH && /[\p{L}\p{N}]/u.test(text) ? text : '';
}

/** One write, which the reply does not wait for. `missed` is the text of a search that found nothing. */
export function countSearch(
  { adminTable, clock, log }: CounterDeps,
  merchantKey: string,
  missed?: string,
): Promise<void> {
  const now = clock.now();
  const search = activityAddition(merchantKey, 'searches', now);
  return withoutWaiting(log, async (signal) => {
    const text = missed && keptText(missed);
    const isKept =
      text &&
      (await addToCounters(
        adminTable,
        {
          key: { pk: counterPartition(merchantKey, 'missed'), sk: utcDay(now) },
          amounts: [...search.amounts, [MISSED_PREFIX + text, 1]],
          keptUntil: now - (now % DAY) + INSIGHT_DAYS * DAY,
          member: {
            value: text,
            condition: 'attribute_not_exists(members) OR size(members) < :most OR contains(members, :member)',
            values: { ':most': MAX_MISSED_A_DAY },
          },
        },
        signal,
      ));
    if (!isKept) await addToCounters(adminTable, search, signal);
  });
}

import { dateOrderShown } from '../mapping/dates';
import type { Evidence, OfferDraft, ProductDraft } from '../mapping/draft';
import { separatorShown } from '../mapping/price';
import type { FeedRules } from './table';

/** This many values that agree are proof enough, which spares a large file a whole second pass. */
const ENOUGH = 2000;
const THREE_DIGITS_AFTER_A_MARK = /[.,]\p{Nd}{3}/u;

function offersOf(draft: ProductDraft): OfferDraft[] {
  return draft.variants ? [draft, ...draft.variants] : [draft];
}

function isTwoWayPrice(price: unknown): boolean {
  return (
    typeof price === 'string' && THREE_DIGITS_AFTER_A_MARK.test(price) && separatorShown(price) === 'either'
  );
}

function isTwoWayDate(date: string | undefined): boolean {
  return Boolean(date) && dateOrderShown(date ?? '') === 'either';
}

/** The conventions that this draft needs and that neither a setting nor an earlier search has given. */
export function evidenceNeeded(draft: ProductDraft, rules: FeedRules): (keyof Evidence)[] {
  const isOpen = (key: keyof Evidence): boolean => !rules[key] && !(rules.evidence && key in rules.evidence);
  const offers = offersOf(draft);
  const needed: (keyof Evidence)[] = [];
  if (
    isOpen('decimalSeparator') &&
    offers.some((each) => isTwoWayPrice(each.price) || isTwoWayPrice(each.salePrice))
  )
    needed.push('decimalSeparator');
  if (
    isOpen('dateOrder') &&
    offers.some((each) => isTwoWayDate(each.saleStartsAt) || isTwoWayDate(each.saleEndsAt))
  )
    needed.push('dateOrder');
  return needed;
}

async function agreed<Answer extends string>(
  drafts: AsyncIterable<ProductDraft>,
  valuesOf: (draft: ProductDraft) => unknown[],
  shownBy: (text: string) => Answer | 'either' | undefined,
): Promise<Answer | 'mixed' | undefined> {
  let answer: Answer | undefined;
  let count = 0;
  for await (const draft of drafts) {
    for (const value of valuesOf(draft)) {
      const shown = typeof value === 'string' ? shownBy(value) : undefined;
      if (shown === undefined || shown === 'either') continue;
      if (answer && shown !== answer) return 'mixed';
      answer = shown;
      if (++count >= ENOUGH) return answer;
    }
  }
  return answer;
}

/** Looks through the file's other prices or dates for ones that can be read only one way. */
export async function findEvidence(
  key: keyof Evidence,
  drafts: AsyncIterable<ProductDraft>,
): Promise<Evidence> {
  const prices = (draft: ProductDraft): unknown[] =>
    offersOf(draft).flatMap((each) => (each.skip ? [] : [each.price, each.salePrice]));
  const dates = (draft: ProductDraft): unknown[] => [
    draft.otherDate,
    ...offersOf(draft).flatMap((each) => [each.saleStartsAt, each.saleEndsAt]),
  ];
  return key === 'decimalSeparator'
    ? { decimalSeparator: await agreed(drafts, prices, separatorShown) }
    : { dateOrder: await agreed(drafts, dates, dateOrderShown) };
}

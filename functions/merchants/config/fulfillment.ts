import * as z from 'zod';
import { findState } from '../../platform/indian-states';
import { compactPostalCode } from '../../platform/postal-code';
import { minorUnits, text } from './shared-fields';

const postalPrefixes = z.array(text(10)).max(5000).optional();

const stateName = text(80)
  .refine((name) => findState(name) !== undefined, "Use one of India's states, such as Assam or AS")
  .overwrite((name) => findState(name)?.name ?? name);

const rateSchema = z.strictObject({
  states: z.array(stateName).min(1).optional(),
  postalPrefixes: postalPrefixes.refine((prefixes) => prefixes?.length !== 0, 'Give at least one prefix'),
  fee: minorUnits.describe('In minor units, with any tax on it included.'),
  perKg: minorUnits.optional().describe('Added to the fee for each started kilogram.'),
});

export type DeliveryRate = z.output<typeof rateSchema>;

/** Two rates for the very same area would leave the fee to chance. */
function checkOverlap(rates: DeliveryRate[], context: z.RefinementCtx): void {
  const owners = new Map<string, number>();
  for (const [index, { states = [''], postalPrefixes = [''] }] of rates.entries()) {
    const areas = states.flatMap((state) =>
      postalPrefixes.map((prefix) => `${state} ${compactPostalCode(prefix)}`.trim() || 'everywhere'),
    );
    const shared = areas.find((area) => owners.has(area));
    if (shared) {
      const message = `Overlaps rates[${owners.get(shared)}]: both give a fee for ${shared}. Keep it in one`;
      const plainly = `Two rates give a fee for ${shared}. Keep it in one`;
      context.addIssue({ code: 'custom', path: [index], message, params: { plainly } });
    }
    for (const area of areas) owners.set(area, index);
  }
}

const optionSchema = z
  .strictObject({
    id: z.string().regex(/^[\w-]{1,40}$/),
    label: text(80),
    fee: minorUnits
      .optional()
      .describe(
        'In minor units, tax included; 0 by default. With rates, it is the fee where none matches, and without it those places are not served.',
      ),
    rates: z
      .array(rateSchema)
      .min(1)
      .max(100)
      .superRefine(checkOverlap)
      .optional()
      .describe(
        'The most specific match applies: the longest postal prefix, then the state, then a rate with neither.',
      ),
    freeAbove: minorUnits.optional().describe('The subtotal, in minor units, from which the fee is waived.'),
    deliveryDays: z
      .strictObject({ min: z.int().nonnegative(), max: z.int().nonnegative() })
      .refine(({ min, max }) => min <= max, {
        error: 'min must not exceed max',
        params: { plainly: 'The fewest cannot be more than the most' },
      })
      .optional(),
    postalPrefixes: postalPrefixes.describe('Leave out to serve every postal code.'),
  })
  .overwrite((option) => (option.rates ? option : { ...option, fee: option.fee ?? 0 }));

export type FulfillmentOption = z.output<typeof optionSchema>;

function coversAreaOf(
  { postalPrefixes: wide }: FulfillmentOption,
  { postalPrefixes: narrow }: FulfillmentOption,
): boolean {
  const isCovered = (code: string): boolean =>
    (wide ?? []).some((prefix) => compactPostalCode(code).startsWith(compactPostalCode(prefix)));
  return !wide || (narrow?.every(isCovered) ?? false);
}

/** Cheaper at every subtotal, stated to be no slower, and open to all of the other's buyers. */
function isAlwaysBetter(one: FulfillmentOption, other: FulfillmentOption): boolean {
  const [days, otherDays] = [one.deliveryDays, other.deliveryDays];
  if (one.rates || other.rates || !days || !otherDays) return false;
  const isCheaper =
    (one.fee ?? 0) < (other.fee ?? 0) &&
    (one.fee === 0 || (one.freeAbove ?? Infinity) <= (other.freeAbove ?? Infinity));
  return isCheaper && days.min <= otherDays.min && days.max <= otherDays.max && coversAreaOf(one, other);
}

/** A dearer option for a far region is meant as that region's price, but its buyers would pick the cheaper one. */
function checkEachIsChosen(options: FulfillmentOption[], context: z.RefinementCtx): void {
  for (const [index, option] of options.entries()) {
    const better = options.find((other) => isAlwaysBetter(other, option));
    if (!better) continue;
    const rates = [{ postalPrefixes: option.postalPrefixes, fee: option.fee }, { fee: better.fee }];
    const remedy = option.postalPrefixes
      ? `To charge more there, remove it and give "${better.id}" this in place of its fee: "rates": ${JSON.stringify(rates)}`
      : 'Remove it, or correct its deliveryDays';
    const message = `Nobody would choose "${option.id}", since "${better.id}" is cheaper, no slower and covers its whole area. ${remedy}`;
    const plainly = `Nobody would choose “${option.label}”, since “${better.label}” is cheaper, no slower and goes to the same places. To charge more in some places, give “${better.label}” a rate for them`;
    context.addIssue({ code: 'custom', path: [index], message, params: { plainly } });
  }
}

/** The `fulfillment` part of a merchant's file. */
export const fulfillmentSchema = z.strictObject({
  addressRequired: z.boolean().default(true).describe('Whether the form needs an address.'),
  countries: z
    .array(z.string().regex(/^[A-Z]{2}$/, 'Use an ISO 3166 code, such as IN'))
    .min(1)
    .default(['IN']),
  defaultWeightGrams: z
    .int()
    .positive()
    .optional()
    .describe('For an item with no weight. Without it, such an item cannot go at a rate with perKg.'),
  options: z
    .array(optionSchema)
    .min(1)
    .max(10)
    .refine((options) => new Set(options.map(({ id }) => id)).size === options.length, 'Ids must differ')
    .superRefine(checkEachIsChosen)
    .default([{ id: 'standard', label: 'Standard delivery', fee: 0 }])
    .describe('The cheapest that is open to the buyer is preselected.'),
});

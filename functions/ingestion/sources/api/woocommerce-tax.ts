import type { TaxAndWeight } from '../../../catalog/product';
import { sum } from '../../../platform/collections';
import type { PlainRecord } from '../../../platform/json';
import { recordsOf, textOf } from '../../mapping/values';
import { gramsOf, hsnOf, isHsnKey } from './tax-and-weight';

export interface WooSettings {
  weightUnit: string;
  /** The total rate of each tax class. Absent if the store works out no tax. */
  taxRates?: Map<string, number>;
  pricesIncludeTax?: boolean;
}

/**
 * The rates for a buyer at the store's own address, given as "IN:KA". WooCommerce adds up the most specific rate
 * of each priority, which is how CGST and SGST make one GST rate.
 */
export function taxRatesByClass(rates: PlainRecord[], storeLocation: string): Map<string, number> {
  const [country, state] = storeLocation.split(':');
  const specificity = (rate: PlainRecord): number => (rate.country ? 1 : 0) + (rate.state ? 2 : 0);
  const matching = rates
    .filter((rate) => (!rate.country || rate.country === country) && (!rate.state || rate.state === state))
    .filter((rate) => !rate.postcode && !rate.city)
    .sort((a, b) => specificity(b) - specificity(a));
  const classes = new Map<string, Map<unknown, number>>();
  for (const rate of matching) {
    const byPriority = classes.get(textOf(rate.class)) ?? new Map<unknown, number>();
    if (!byPriority.has(rate.priority)) byPriority.set(rate.priority, Number(rate.rate));
    classes.set(textOf(rate.class), byPriority);
  }
  const totals = [...classes].map(
    ([name, parts]) => [name, Number(sum([...parts.values()]).toFixed(4))] as const,
  );
  return new Map([['zero-rate', 0], ...totals]);
}

function taxRateOf(record: PlainRecord, parent: PlainRecord, rates: Map<string, number>): number | undefined {
  if (['none', 'shipping'].includes(textOf(record.tax_status))) return 0;
  return rates.get(textOf(record.tax_class === 'parent' ? parent.tax_class : record.tax_class) || 'standard');
}

export function wooTaxAndWeight(
  record: PlainRecord,
  parent: PlainRecord,
  settings: WooSettings,
): TaxAndWeight {
  return {
    taxRatePercent: settings.taxRates && taxRateOf(record, parent, settings.taxRates),
    hsn: hsnOf(recordsOf(record.meta_data).find(({ key }) => isHsnKey(key))?.value),
    weightGrams: gramsOf(record.weight, settings.weightUnit),
  };
}

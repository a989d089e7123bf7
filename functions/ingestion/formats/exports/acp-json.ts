import { settingName } from '../../../merchants/config/mapping';
import { InputError } from '../../../platform/errors';
import { isRecord, type PlainRecord } from '../../../platform/json';
import { recordsOf, textOf } from '../../mapping/values';

const OWN_KEYS = ['variant_options', 'list_price', 'barcodes', 'media', 'seller'];

function hasOwnMark(record: PlainRecord): boolean {
  const { availability, description } = record;
  return OWN_KEYS.some((key) => key in record) || isRecord(availability) || isRecord(description);
}

/**
 * True for a product of an Agentic Commerce Protocol feed, whose amounts are in minor units. A record that has
 * its shape but none of its own keys could mean either unit, and is refused.
 */
export function isAcpProduct(record: PlainRecord): boolean {
  const variants = recordsOf(record.variants);
  const hasShape = ({ id, title, price }: PlainRecord): boolean =>
    Boolean(id && title) && isRecord(price) && /^\d+$/.test(textOf(price.amount)) && 'currency' in price;
  if ('price' in record || !variants.some(hasShape)) return false;
  if ([record, ...variants].some(hasOwnMark)) return true;
  throw new InputError(
    `The amounts may be in minor units, as in an ACP feed. Set "priceUnit" in the ${settingName('mapping')} to "minor" or "major".`,
  );
}

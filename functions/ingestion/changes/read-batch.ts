import { sourceWithChanges } from '../../merchants/config/catalog-capabilities';
import { type ChangesConfig } from '../../merchants/config/change-events';
import type { Merchant } from '../../merchants/merchant';
import type { Clock } from '../../platform/clock';
import { InputError } from '../../platform/errors';
import { type PlainRecord } from '../../platform/json';
import { findColumns } from '../mapping/columns';
import { quoted, type ReadRules } from '../mapping/draft';
import { pathReader } from '../mapping/paths';
import { rowMapper } from '../mapping/row-mapper';
import { textOf } from '../mapping/values';
import { fieldColumns, productIdOf, rulesFor } from '../sources/database/rows';
import { readDebezium } from './debezium';
import { decodedRow, withScales } from './decimals';
import { isDmsRecord, readDms } from './dms';
import { type ChangeEvent, type Message, positionIn, type Stamp } from './event';
import type { Rejection } from './report';
import type { RowChange } from './row-state';

/** Four bytes each still fit a sort key, after a member's prefix. */
const MAX_KEY_LENGTH = 240;
const MAX_ID_LENGTH = 255;
/** Far deeper JSON can be parsed but not written again, which would fail its batch for ever. */
const MAX_DEPTH = 100;

export interface Batch {
  changes: (RowChange & { place: string })[];
  truncates: Stamp[];
  /** The products that the events' before and after images name. */
  productIds: Set<string>;
  ignored: number;
  rejections: Rejection[];
}

interface Reading {
  changes: ChangesConfig;
  keyColumn: string;
  keepsRows: boolean;
  rules: ReadRules;
}

function isTooDeep(value: unknown, left = MAX_DEPTH): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return left === 0 || Object.values(value).some((inner) => isTooDeep(inner, left - 1));
}

/** Compared from the table's own name backwards, as far as both go. */
function isOurTable({ table }: ChangeEvent, wanted: string): boolean {
  const [ours, theirs] = [wanted, table.join('.')].map((name) => `.${name.toLowerCase()}`) as [
    string,
    string,
  ];
  return table.length === 0 || ours.endsWith(theirs) || theirs.endsWith(ours);
}

function keyIn(image: PlainRecord | undefined, { changes, keyColumn }: Reading): string {
  const row = withScales(image ?? {}, changes);
  return textOf(pathReader(Object.keys(row), keyColumn)?.(Object.values(row)));
}

/** Empty where the image may lack the deciding column, as one that holds a key and blanks does. */
function productIdIn(image: PlainRecord | undefined, isWhole: boolean, { changes, rules }: Reading): string {
  const row = withScales(image ?? {}, changes);
  const names = Object.keys(row);
  const mapped = rowMapper(findColumns(names, rules), rules)(Object.values(row), 0);
  const isSure = isWhole || mapped.group || (names.length > 1 && !fieldColumns(names, rules)('groupBy'));
  const id = productIdOf(mapped);
  return isSure && id.length <= MAX_ID_LENGTH ? id : '';
}

/** The sale dates that are given as milliseconds. */
function numericSaleDates(row: PlainRecord, rules: ReadRules): string[] {
  const columnOf = fieldColumns(Object.keys(row), rules);
  return [columnOf('saleStartsAt'), columnOf('saleEndsAt')].flatMap((name = '') =>
    /^\d{13}$/.test(textOf(row[name])) ? name : [],
  );
}

function takeEvent(batch: Batch, event: ChangeEvent, stamp: Stamp, place: string, reading: Reading): void {
  const { kind, before, after, unavailable = [] } = event;
  if (kind === 'truncate') return void batch.truncates.push(stamp);
  if (isTooDeep(after)) throw new InputError(`Its row is nested more than ${MAX_DEPTH} deep.`);
  const isUpsert = kind === 'upsert';
  const [oldKey, oldId] = [keyIn(before, reading), productIdIn(before, false, reading)];
  const key = isUpsert ? keyIn(after, reading) : oldKey;
  if (key === '' || Math.max(key.length, oldKey.length) > MAX_KEY_LENGTH) {
    throw new InputError(
      `It has no row with the key ${quoted(reading.keyColumn)}, or that is over ${MAX_KEY_LENGTH} characters.`,
    );
  }
  const gone = { key: oldKey, stamp, productId: oldId, unavailable: [], place };
  batch.productIds.add(oldId);
  if (!isUpsert) return void batch.changes.push({ ...gone, kind });
  if (oldKey !== '' && oldKey !== key) batch.changes.push({ ...gone, kind: 'delete' });

  const productId = productIdIn(after, true, reading);
  const values = reading.keepsRows && after ? { ...after } : undefined;
  const inDoubt = values && event.hasBareTimes ? numericSaleDates(values, reading.rules) : [];
  // Stored as text that is no date, so that a product with a sale price is skipped, not sold at the wrong hour.
  if (values) for (const name of inDoubt) values[name] = `${textOf(values[name])} (unknown time zone)`;
  batch.productIds.add(productId);
  batch.changes.push({ kind, key, stamp, productId, values, unavailable, place });
  // The row is still stored, which takes it off sale until its scale is given.
  const problem = values && decodedRow(values, reading.changes, reading.rules).problem;
  if (problem) throw new InputError(problem);
  if (inDoubt[0])
    throw new InputError(`The column ${quoted(inDoubt[0])} is a time in an unknown zone. Send schemas.`);
}

/** Reads every message. One that cannot be read is listed, and holds up no other. */
export function readBatch(merchant: Merchant, messages: Message[], clock: Clock): Batch {
  const source = sourceWithChanges(merchant.catalog);
  if (!source) throw new InputError('The merchant\'s catalog source has no "changes" setting.');
  const { changes, engine } = source;
  const ownKey = 'keyColumn' in source ? source.keyColumn : engine === 'mongodb' ? '_id' : 'id';
  const keyColumn = changes.keyColumn ?? ownKey;
  const rules = rulesFor(source, { merchant, clock });
  const reading = { changes, keyColumn, keepsRows: engine === 'stream', rules };
  const batch: Batch = { changes: [], truncates: [], productIds: new Set(), ignored: 0, rejections: [] };

  for (const [index, message] of messages.entries()) {
    const { value, place, kafka } = message;
    try {
      const event = isDmsRecord(value) ? readDms(value) : readDebezium(message, keyColumn);
      if (!event) continue;
      const stamp: Stamp = {
        generation: changes.generation,
        position: event.position,
        time: event.time ?? rules.now + index / messages.length,
        offset: kafka && positionIn(`${kafka.topic} ${kafka.partition}`, [kafka.offset]),
      };
      if (isOurTable(event, changes.table)) takeEvent(batch, event, stamp, place, reading);
      else batch.ignored++;
    } catch (error) {
      // Nothing here calls out, so trying again could not help.
      batch.rejections.push({
        place,
        reason: error instanceof InputError ? error.message : 'It could not be read.',
      });
    }
  }
  return batch;
}

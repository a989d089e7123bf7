import { InputError } from '../../platform/errors';
import { inParallel } from '../../platform/parallel';
import type { AdminContext } from '../context';
import { requireTime } from '../time-limit';
import { shipOrder } from './ship';
import type { ShipmentRow } from './shipments-csv';

const ORDERS_AT_ONCE = 10;

export interface ShippedRows {
  shipped: number;
  repeated: number;
  /** Rows with no tracking number, which are orders that have not gone yet. */
  blank: number;
  refused: { row: number; error: InputError }[];
}

/** Ships all that is left of each row's order. A refused row stops no other, and a file is safe to send again. */
export async function shipMany(
  context: AdminContext,
  rows: ShipmentRow[],
  defaultCarrier?: string,
): Promise<ShippedRows> {
  const filled = rows.filter(({ trackingNumber, problem }) => trackingNumber ?? problem);
  if (filled.length === 0) throw new InputError('No row has a tracking number, so nothing was shipped.');
  const result: ShippedRows = { shipped: 0, repeated: 0, blank: rows.length - filled.length, refused: [] };

  async function shipRow({
    row,
    order,
    problem,
    carrier = defaultCarrier,
    ...tracking
  }: ShipmentRow): Promise<void> {
    try {
      if (problem) throw new InputError(problem);
      if (!order) throw new InputError('It has no order number.');
      if (!carrier) throw new InputError('It names no courier.');
      requireTime(context, 'Time ran out before it.');
      const { repeat } = await shipOrder(context, order.replace(/^#/, ''), { carrier, ...tracking });
      result[repeat ? 'repeated' : 'shipped']++;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      result.refused.push({ row, error });
    }
  }

  // One order's rows go in turn, so that the first of them is the one that ships it.
  const orders = new Set(filled.map(({ order }) => order?.toUpperCase()));
  await inParallel([...orders], ORDERS_AT_ONCE, async (each) => {
    for (const row of filled.filter(({ order }) => order?.toUpperCase() === each)) await shipRow(row);
  });
  return { ...result, refused: result.refused.sort((a, b) => a.row - b.row) };
}

import { mapValues } from '../../platform/collections';
import { audit } from '../audit';
import type { AdminContext } from '../context';
import { shopDay } from '../orders/select';
import { type Movement, movementsIn, type Period } from './period';
import { addUp, type ReportTable } from './table';

function amountsOf({ order: { bill }, kind, amount }: Movement): Record<string, number> {
  const of = (wanted: Movement['kind'], value = amount): number => (kind === wanted ? value : 0);
  const captured = of('sale') + of('other_captured');
  const returned = of('refund') + of('other_returned');
  return {
    Orders: of('sale', 1),
    Items: of('sale', bill.subtotal),
    Discount: of('sale', bill.discount ?? 0),
    Delivery: of('sale', bill.shipping),
    'Tax added': of('sale', bill.taxIncluded ? 0 : bill.tax),
    Sales: of('sale'),
    'Other captured': of('other_captured'),
    Captured: captured,
    Refunds: of('refund'),
    'Other returned': of('other_returned'),
    Returned: returned,
    Net: captured - returned,
  };
}

/** By day, and in total. The total is a table of its own, so that summing a column counts nothing twice. */
export async function salesReport(context: AdminContext, period: Period): Promise<ReportTable[]> {
  const movements = await movementsIn(context, period);
  await audit(context, 'report.sales', `${period.since} to ${period.until}`);
  const table = (
    name: string,
    title: string,
    labelOf: (time: number) => Record<string, string>,
  ): ReportTable => {
    const entries = movements.map((movement) => ({
      by: { ...labelOf(movement.at), Currency: movement.order.bill.currency },
      amounts: amountsOf(movement),
    }));
    const rows = addUp(entries).map(({ by, amounts }) => ({
      ...by,
      ...mapValues(amounts, (minor, column) =>
        column === 'Orders' ? minor : { minor, currency: by.Currency },
      ),
    }));
    return { name, title, rows };
  };
  return [
    table('sales', 'Sales by day', (time) => ({ Day: shopDay(context.merchant, time) })),
    table('total', 'Total', () => ({ From: period.since, To: period.until })),
  ];
}

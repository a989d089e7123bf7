import { listOrders } from '../../../admin/orders/list';
import { shipMany, type ShippedRows } from '../../../admin/orders/ship-many';
import { MAX_SHIPMENT_ROWS, readShipmentsCsv } from '../../../admin/orders/shipments-csv';
import { toCsv } from '../../../admin/reports/table';
import { unshippedLines } from '../../../orders/shipments';
import { InputError } from '../../../platform/errors';
import { download } from '../../download';
import { explain } from '../../explain';
import { counted } from '../../../platform/counted';
import { Banner, Card } from '../../parts/blocks';
import { Field, Form } from '../../parts/form';
import { type ConsoleRequest, field, type Page, type Reply } from '../../route';
import { CarrierList } from './ship';
import { ALL_ORDERS, itemsText } from './words';

const PATH = '/console/orders/ship-many';

function summary({ shipped, repeated, blank }: ShippedRows): string {
  return [
    `${counted(shipped, 'order')} marked as shipped.`,
    repeated > 0 && `${counted(repeated, 'row')} already recorded.`,
    blank > 0 && `${counted(blank, 'row')} with no tracking number left alone.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function shipManyPage(_: ConsoleRequest, result?: ShippedRows): Page {
  const body = (
    <>
      {result && (
        <>
          <Banner tone="wait" role="alert">
            {summary(result)} Correct the rows below and upload the file again. Nothing ships twice.
          </Banner>
          <Card title={`${counted(result.refused.length, 'row')} not shipped`}>
            <ul class="rows">
              {result.refused.map(({ row, error }) => (
                <li class="row">
                  <span>
                    <b>Row {row}.</b> {explain(error)}
                  </span>
                </li>
              ))}
            </ul>
          </Card>
        </>
      )}
      <Card title="1. Fill in the tracking numbers">
        <p>
          Start from the list of orders to pack, or use your courier’s own file. It needs a column of order
          numbers and one of tracking numbers.
        </p>
        <a class="button" href={`${PATH}/sheet`}>
          Download orders to pack
        </a>
      </Card>
      <Card title="2. Upload the file">
        <Form action={PATH} hasFile>
          <Field
            label="CSV file"
            name="file"
            type="file"
            accept=".csv,.tsv,.txt"
            required
            hint={`Up to ${MAX_SHIPMENT_ROWS} rows. Each ships all that is left of its order.`}
          />
          <Field label="Courier" name="carrier" list="carriers" hint="For rows that name none." />
          <CarrierList />
          <button class="primary">Mark as shipped</button>
        </Form>
      </Card>
    </>
  );
  return { title: 'Ship many', back: ALL_ORDERS, body };
}

export async function sheetToFill({ admin }: ConsoleRequest): Promise<Response> {
  const { records } = await listOrders(admin, {
    list: 'toPack',
    oldestFirst: true,
    limit: MAX_SHIPMENT_ROWS,
  });
  const rows = records.map((order) => ({
    Order: order.invoiceNumber,
    Items: itemsText(order, unshippedLines(order)),
  }));
  return download('orders-to-pack', 'csv', toCsv(rows, ['Order', 'Courier', 'Tracking number', 'Items']));
}

export async function shipFromFile(request: ConsoleRequest): Promise<Reply> {
  const file = request.form.get('file');
  if (!(file instanceof Blob)) throw new InputError('Choose a file.');
  const rows = readShipmentsCsv(Buffer.from(await file.arrayBuffer()));
  const result = await shipMany(request.admin, rows, field(request.form, 'carrier'));
  if (result.refused.length > 0) return shipManyPage(request, result);
  return { redirect: `${ALL_ORDERS.href}?show=to-pack`, notice: summary(result) };
}

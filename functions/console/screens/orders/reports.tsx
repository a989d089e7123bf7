import { exportOrders, markExported } from '../../../admin/orders/export';
import { ordersToSpreadsheet } from '../../../admin/orders/export-csv';
import { shopDay } from '../../../admin/orders/select';
import { gstReport } from '../../../admin/reports/gst';
import type { Period } from '../../../admin/reports/period';
import { salesReport } from '../../../admin/reports/sales';
import { tableCsv, toCsv } from '../../../admin/reports/table';
import { InputError } from '../../../platform/errors';
import { download } from '../../download';
import { Card } from '../../parts/blocks';
import { Check, Field, Form } from '../../parts/form';
import { type ConsoleRequest, field, type Page } from '../../route';
import { ALL_ORDERS } from './words';

export function reportsPage({ admin, path }: ConsoleRequest): Page {
  const today = shopDay(admin.merchant, admin.clock.now());
  const days = (since: string): Page['body'] => (
    <div class="fields">
      <Field label="From" name="since" type="date" value={since} required />
      <Field label="To" name="until" type="date" value={today} required />
    </div>
  );
  const body = (
    <div class="narrow stack">
      <Card title="Sales report">
        <p class="soft">A row for each day, with sales, refunds and the net that PayU should show.</p>
        <Form action="/console/orders/reports/sales" class="download">
          {days(today)}
          <button class="primary">Download sales report</button>
        </Form>
      </Card>
      <Card title="Orders">
        <p class="soft">
          A row for each item sold, with the buyer’s name and address. Keep the file private.
        </p>
        <Form action="/console/orders/reports/orders" class="download">
          {days(today)}
          <Check
            label="I will ship these from another system"
            name="collected"
            hint="Your next stock counts are then taken to include these sales, and the wait to delete buyers’ details begins."
          />
          <button>Download orders</button>
        </Form>
      </Card>
      {admin.merchant.gst && (
        <Card title="GST report">
          <p class="soft">The tables that your accountant needs for GSTR-1.</p>
          <Form action="/console/orders/reports/gst" class="download">
            {days(`${today.slice(0, 8)}01`)}
            {path.endsWith('/gst') && (
              <Field label="GSTIN" name="gstin" hint="Only if yours changed during those days." />
            )}
            <button>Download GST report</button>
          </Form>
        </Card>
      )}
    </div>
  );
  return { title: 'Reports and export', back: ALL_ORDERS, body };
}

function periodOf({ admin, form }: ConsoleRequest): Period {
  const [since, until] = [field(form, 'since'), field(form, 'until')];
  if (!since || !until) throw new InputError('Choose the first and the last day.');
  return { since, until, environment: admin.merchant.payu.environment };
}

function fileName(name: string, { since, until, environment }: Period): string {
  return `${environment === 'sandbox' ? 'TEST-' : ''}${name}-${since}${since === until ? '' : `-to-${until}`}`;
}

const nothingHappened = (): InputError => new InputError('Nothing was paid or refunded on those days.');

export async function downloadSales(request: ConsoleRequest): Promise<Response> {
  const period = periodOf(request);
  const [byDay] = await salesReport(request.admin, period);
  if (!byDay?.rows.length) throw nothingHappened();
  return download(fileName('sales', period), 'csv', tableCsv(byDay));
}

export async function downloadGst(request: ConsoleRequest): Promise<Response> {
  const period = periodOf(request);
  const tables = (await gstReport(request.admin, period, field(request.form, 'gstin'))).filter(
    ({ rows }) => rows.length > 0,
  );
  // One file holds every table, each under its title, and has one byte order mark.
  const text = tables.map((table) => toCsv([], [table.title]) + tableCsv(table)).join('\n');
  return download(fileName('gst', period), 'csv', text.replace(/(?!^)\uFEFF/g, ''));
}

/** As many as one request has time for. */
const MAX_ORDERS = 3000;

export async function downloadOrders(request: ConsoleRequest): Promise<Response> {
  const { admin, form } = request;
  const period = periodOf(request);
  const { since, until } = period;
  const result = await exportOrders(admin, { since, until }, { maxOrders: MAX_ORDERS });
  if (result.exported.length === 0) throw new InputError('No order was paid on those days.');
  const file = download(
    fileName('orders', period),
    'csv',
    ordersToSpreadsheet(admin.merchant, result.exported),
  );
  if (form.has('collected')) await markExported(admin, result);
  return file;
}

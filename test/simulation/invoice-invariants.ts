import { merchantDocumentRecords, openDocument, openInvoiceStore } from '../../functions/invoices/store';

/** Midnight in India, as 31 March 2027 ends. */
export const YEAR_END = Date.parse('2027-04-01T00:00+05:30');

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const totalOf = ({ lines }) => sum(lines.flatMap(({ gst }) => Object.values(gst)));

function* numbersAreConsecutive(documents, prefix) {
  const serials = new Map();
  for (const { number, kind, issuedAt } of documents) {
    const series = `${prefix}/${kind === 'invoice' ? '' : 'C'}${issuedAt < YEAR_END ? 2627 : 2728}/`;
    if (!number.startsWith(series) || number.length > 16) yield `${number} does not belong to ${series}.`;
    serials.set(series, [...(serials.get(series) ?? []), Number(number.slice(series.length))]);
  }
  for (const each of serials.values()) {
    if (each.sort((a, b) => a - b).some((serial, index) => serial !== index + 1))
      yield `Invoice numbers have a gap or repeat: ${each.join(', ')}.`;
  }
}

function* documentsEqualTheMoney({ payu, received }, order, documents) {
  const [invoices, notes] = ['invoice', 'credit_note'].map((kind) =>
    documents.filter((each) => each.kind === kind),
  );
  if (invoices.length !== (order.paidAt ? 1 : 0)) yield `An order has ${invoices.length} invoices.`;
  const [invoice] = invoices;
  if (!invoice) return;
  const captures = payu
    .attempts()
    .filter(({ invoiceNumber, state }) => invoiceNumber === order.invoiceNumber && state === 'captured');
  const payment = captures.find(({ payuId }) => payuId === order.payuId);
  if (totalOf(invoice) !== payment?.amount) yield 'An invoice does not equal its payment.';

  const paid = received.filter(
    ({ type, data }) => type === 'order.paid' && data.invoiceNumber === order.invoiceNumber,
  );
  if (paid.some(({ data }) => data.taxInvoiceNumber !== invoice.number))
    yield "An order.paid event does not carry its invoice's number.";
  if (paid.some(({ data }) => data.buyer) && !invoice.recipient) yield 'An invoice lost its buyer.';

  const credited = notes.map(totalOf);
  const refunded =
    payment?.refunds.filter(({ state }) => state === 'success').map(({ amount }) => amount) ?? [];
  const isPaidOnce = captures.filter(({ amount }) => amount === payment?.amount).length === 1;
  if (
    sum(credited) !== order.refundedAmount ||
    (isPaidOnce && credited.sort().join() !== refunded.sort().join())
  )
    yield `PayU refunded [${refunded}], and the credit notes are for [${credited}].`;
}

/** Run once everything has had days to settle. */
export async function invoiceViolations(world) {
  if (!world.hasGst) return [];
  const store = openInvoiceStore(world.runtime);
  const documents = [];
  for await (const record of merchantDocumentRecords(store.invoices, 'shop')) {
    if (JSON.stringify(record).includes('Private'))
      return ["An invoice holds a buyer's details in the clear."];
    if (record.serial === undefined) return ['A stored invoice never got its number.'];
    documents.push(await openDocument(store, record));
  }
  const ofOrder = (order) => documents.filter(({ invoiceNumber }) => invoiceNumber === order.invoiceNumber);
  return [
    ...numbersAreConsecutive(documents, world.store ? 'CS' : 'TEST'),
    ...world.aws.orders().flatMap((order) => [...documentsEqualTheMoney(world, order, ofOrder(order))]),
  ];
}

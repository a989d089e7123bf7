import { paginateQuery } from '@aws-sdk/lib-dynamodb';
import { isInvoiced, type Order } from '../orders/order';
import { type Cipher, createCipher, type Sealed } from '../platform/cipher';
import { isoTime } from '../platform/clock';
import type { Runtime } from '../platform/runtime';
import { upgradeOnRead } from '../platform/stored-format';
import { getItem, openTable, type Table } from '../platform/table';
import { invoiceLines, type Sale, type TaxDocument } from './document';
import { documentNumber } from './series';

export interface DocumentKey {
  pk: string;
  sk: string;
}

/** Written once, then given its serial. A credit note has a copy of its invoice's sealed sale. */
export interface DocumentRecord
  extends
    DocumentKey,
    Pick<TaxDocument, 'kind' | 'series' | 'issuedAt' | 'livemode' | 'invoiceNumber' | 'original' | 'reason'> {
  formatVersion: 1;
  merchantKey: string;
  serial?: number;
  sale: Sealed;
  creditedLines?: TaxDocument['lines'];
  ttl: number;
}

export interface InvoiceStore {
  invoices: Table;
  invoiceCipher: Cipher<{ merchantKey: string; invoiceNumber: string }, Sale>;
}

export function openInvoiceStore(runtime: Runtime): InvoiceStore {
  return {
    invoices: openTable(runtime, 'invoices'),
    invoiceCipher: createCipher(runtime, ({ merchantKey, invoiceNumber }) => ({
      merchantKey,
      invoiceNumber,
    })),
  };
}

const upgradeDocument = upgradeOnRead<DocumentRecord>('invoice');

const partitionOf = (merchantKey: string): string => `${merchantKey}#documents`;

/** Sorts by date. `position` is 0 for the invoice, and counts the order's credit notes from 1. */
export function documentKey(
  { merchantKey, invoiceNumber }: Order,
  issuedAt: number,
  position: number,
): DocumentKey {
  return { pk: partitionOf(merchantKey), sk: `${isoTime(issuedAt)}#${invoiceNumber}#${position}` };
}

export function readDocumentRecord(
  invoices: Table,
  { pk, sk }: DocumentKey,
): Promise<DocumentRecord | undefined> {
  return getItem(invoices, { pk, sk }, upgradeDocument);
}

/** Oldest first, among those dated from `from` up to `to`. */
export async function* merchantDocumentRecords(
  invoices: Table,
  merchantKey: string,
  { from = 0, to = Date.UTC(9999, 0) }: { from?: number; to?: number } = {},
): AsyncGenerator<DocumentRecord> {
  const query = {
    TableName: invoices.name,
    ConsistentRead: true,
    KeyConditionExpression: 'pk = :pk AND sk BETWEEN :from AND :to',
    ExpressionAttributeValues: {
      ':pk': partitionOf(merchantKey),
      ':from': isoTime(from),
      ':to': isoTime(to),
    },
  };
  for await (const { Items = [] } of paginateQuery({ client: invoices.client }, query))
    yield* Items.map(upgradeDocument);
}

/** Undefined until the record has its number. */
export async function openDocument(
  { invoiceCipher }: InvoiceStore,
  record: DocumentRecord,
): Promise<TaxDocument | undefined> {
  const { kind, series, serial, issuedAt, livemode, invoiceNumber, original, reason } = record;
  if (serial === undefined) return undefined;
  const sale = await invoiceCipher.open(record, record.sale);
  const number = documentNumber({ series, serial });
  const lines = record.creditedLines ?? invoiceLines(sale.bill);
  return {
    ...sale,
    kind,
    series,
    serial,
    number,
    issuedAt,
    livemode,
    invoiceNumber,
    lines,
    original,
    reason,
  };
}

/** The invoice, then the credit notes, as far as they have been issued. */
export async function readOrderDocuments(store: InvoiceStore, order: Order): Promise<TaxDocument[]> {
  if (order.paidAt === undefined || !isInvoiced(order)) return [];
  const dates = [order.paidAt, ...(order.credits ?? []).map(({ at }) => at)];
  const documents = await Promise.all(
    dates.map(async (issuedAt, position) => {
      const record = await readDocumentRecord(store.invoices, documentKey(order, issuedAt, position));
      return record && openDocument(store, record);
    }),
  );
  return documents.filter((document) => document !== undefined);
}

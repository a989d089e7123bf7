import type { Order } from '../orders/order';

export const payPath = ({ merchantKey, invoiceNumber }: Order): string =>
  `/pay/${merchantKey}/${invoiceNumber}`;

/** Asks PayU about the order, then leads to its link. */
export const buttonPath = (order: Order): string => `${payPath(order)}/payu`;

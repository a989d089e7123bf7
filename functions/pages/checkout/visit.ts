import type { BuyerDetails } from '../../buyers/details';
import type { CheckoutProgress } from '../../checkout/checkout-status';
import type { CheckoutContext } from '../../checkout/context';
import type { Checkout } from '../../checkout/store';
import { checkoutPath } from '../../merchants/urls';

/** One request to one checkout's page. */
export interface Visit {
  context: CheckoutContext;
  checkout: Checkout;
  progress: CheckoutProgress;
  /** See `Browser`. */
  formSecret?: string;
  /** The checkout's details, only if this browser typed them. */
  own?: { buyerRef: string; buyer: BuyerDetails };
}

/** A message for the top of the page, or for the input of that name. */
export type Errors = Partial<Record<string, string | false>> & { page?: string };

export const detailsPath = ({ merchantKey, checkoutId }: Checkout): string =>
  checkoutPath(merchantKey, checkoutId);

export const reviewPath = (checkout: Checkout): string => `${detailsPath(checkout)}/review`;

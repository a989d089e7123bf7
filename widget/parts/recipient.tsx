import type { VNode } from 'preact';
import { go, type Shop } from '../shop/state';
import { Button } from './buttons';

interface Props {
  shop: Shop;
  buyerRef?: string;
  canChange: boolean;
}

/** The server never gives details back, so they can be named only in the tab where they were typed. */
export function Recipient({ shop, buyerRef, canChange }: Props): VNode | null {
  const { submitted } = shop.state;
  const {
    firstName,
    lastName = '',
    phone,
    line1,
    line2,
    city,
    state,
    postalCode,
    businessName,
    gstin,
  } = (submitted?.buyerRef === buyerRef && submitted) || {};
  const joined = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(', ');
  return firstName || canChange ? (
    <div class="panel spread">
      <span>
        <bdi class="name">{firstName ? `${firstName} ${lastName}` : 'Your details are saved'}</bdi>
        <small>{joined(line1, line2, city, state, postalCode)}</small>
        <small>{joined(phone, businessName, gstin) || 'As you entered them in the form'}</small>
      </span>
      {canChange && (
        <Button kind="link" onPress={() => go(shop, { name: 'form' })}>
          Change<span class="unseen"> your details</span>
        </Button>
      )}
    </div>
  ) : null;
}

import type { VNode } from 'preact';
import { Button, Link } from '../parts/buttons';
import { Notice } from '../parts/messages';
import type { Shop } from '../shop/state';

/** The way to buy under a host that cannot take the widget as far as PayU. */
export function CheckoutPageOffer({ shop }: { shop: Shop }): VNode | null {
  const { isHostLimited, infoFailure, pageUrl } = shop.state;
  if (!isHostLimited && infoFailure?.errorCode !== 'INTERNAL_ERROR') return null;
  const ask = (): void => shop.host.sendMessage('Please give me a link to the checkout page for my cart.');
  return (
    <Notice>
      <p>If you cannot finish here, check out in your browser.</p>
      {pageUrl ? (
        <>
          <Link shop={shop} url={pageUrl}>
            Open the checkout page
          </Link>
          <small class="copy">{pageUrl}</small>
        </>
      ) : (
        <Button kind="link" onPress={ask}>
          Ask for the link
        </Button>
      )}
    </Notice>
  );
}

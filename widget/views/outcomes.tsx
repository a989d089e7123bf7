import type { VNode } from 'preact';
import type { ToolFailure } from '../../functions/mcp/widget-contract';
import { Button } from '../parts/buttons';
import { Outcome } from '../parts/messages';
import { FindOrdersLink } from '../parts/seller';
import { go, type Shop } from '../shop/state';

const TITLES: Partial<Record<ToolFailure['errorCode'], string>> = {
  PRODUCT_NOT_FOUND: 'Product not found',
  INVOICE_NOT_FOUND: 'Order not found',
  MERCHANT_NOT_FOUND: 'Shop not found',
  MERCHANT_INACTIVE: 'The shop is closed',
  RATE_LIMITED: 'The shop is busy',
};

export function BrowseButton({ shop, label = 'Browse the shop' }: { shop: Shop; label?: string }): VNode {
  return (
    <Button kind="secondary" onPress={() => go(shop, { name: 'catalog' })}>
      {label}
    </Button>
  );
}

export function Failure({
  shop,
  failure: { errorCode, message },
}: {
  shop: Shop;
  failure: ToolFailure;
}): VNode {
  // That message is about the assistant's arguments, which mean nothing to a buyer.
  const text =
    errorCode === 'INVALID_INPUT' ? 'The shop could not take that request. Try asking again.' : message;
  return (
    <Outcome icon="alert" title={TITLES[errorCode] ?? 'That did not work'} text={text}>
      {errorCode === 'INVOICE_NOT_FOUND' && <FindOrdersLink shop={shop} />}
      {!errorCode.startsWith('MERCHANT') && <BrowseButton shop={shop} />}
    </Outcome>
  );
}

export function Saved({ shop }: { shop: Shop }): VNode {
  return (
    <Outcome
      icon="check"
      tone="good"
      title="Details saved"
      text="Carry on in the chat. If nothing happens, say “done”."
    >
      {shop.state.basket.buyerRef && (
        <Button kind="link" onPress={() => go(shop, { name: 'form', handBack: true })}>
          Change your details
        </Button>
      )}
    </Outcome>
  );
}

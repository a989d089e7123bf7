import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../parts/buttons';
import { moneyIn } from '../parts/money';
import { changeCart, type Shop } from '../shop/state';

/** Applying a code only puts it in the basket. The next quote shows the saving, or sends the code back here. */
export function DiscountCode({ shop }: { shop: Shop }): VNode {
  const { basket, pricing, refusedCode } = shop.state;
  const [typed, setTyped] = useState<string>();
  const code = typed ?? refusedCode?.code ?? basket.discountCode ?? '';
  const { discountCode, discount = 0, shippingWaived = 0, currency } = pricing?.quote ?? {};
  const isApplied = Boolean(discountCode) && discountCode === code.toUpperCase();
  function apply(next?: string): void {
    setTyped(undefined);
    shop.set({ refusedCode: undefined });
    changeCart(shop, { discountCode: next?.trim().toUpperCase() || undefined });
  }
  return (
    <div class="field">
      <label for="code">Discount code</label>
      <div class="buy">
        <input
          id="code"
          autocomplete="off"
          spellcheck={false}
          value={code}
          aria-invalid={Boolean(refusedCode)}
          aria-describedby="code-note"
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
          onKeyDown={({ key }) => key === 'Enter' && apply(code)}
        />
        <Button kind="secondary" onPress={() => apply(isApplied ? '' : code)}>
          {isApplied ? 'Remove' : 'Apply'}
        </Button>
      </div>
      <p id="code-note" class={refusedCode ? 'error' : 'served'} aria-live="polite">
        {refusedCode?.message ??
          (discountCode && `${discountCode} saves you ${moneyIn(shop, currency)(discount + shippingWaived)}`)}
      </p>
    </div>
  );
}

import type { VNode } from 'preact';
import { shorten } from '../../catalog/shorten';
import type { Checkout } from '../../checkout/store';
import { originSource } from '../../platform/html-page';
import { formatMoney } from '../../platform/money';
import { type CartItem, MAX_QUANTITY } from '../../pricing/cart';
import { dotted } from '../bill';
import { cartStamp, postedQuantity } from './cart-form';
import { ErrorText, Input, invalidIf } from '../field';
import type { Quote } from './quote';
import type { Errors } from './visit';

export interface CartView {
  checkout: Checkout;
  quote: Quote;
  errors: Errors;
  /** What was posted, when it is shown again with its errors. */
  form?: URLSearchParams;
}

interface Line {
  name: string;
  variantName: string;
  imageUrl?: string;
  unitPrice?: number;
}

/** From the catalog, since a cart that cannot be ordered has no bill. */
function describe({ products, bill }: Quote, { productId, variantId }: CartItem): Line {
  const product = products.get(productId);
  const variant = product?.variants.find(({ id }) => id === variantId);
  const line = bill?.lines.find((each) => each.productId === productId && each.variantId === variantId);
  return {
    name: shorten(product?.name ?? 'An item that is no longer sold'),
    variantName: shorten(variant?.name ?? product?.variantName ?? ''),
    imageUrl: variant?.imageUrl || product?.imageUrl,
    unitPrice: line?.unitPrice,
  };
}

export const pictureSources = ({ checkout, quote }: CartView): string[] =>
  checkout.items.flatMap((item) => originSource(describe(quote, item).imageUrl));

export function CartLines({
  checkout,
  quote,
  errors,
  form,
  editable,
}: CartView & { editable: boolean }): VNode {
  const { bill } = quote;
  function line(item: CartItem, index: number): VNode {
    const { name, variantName, imageUrl, unitPrice } = describe(quote, item);
    const field = `items.${index}`;
    const price = bill && unitPrice !== undefined && formatMoney(unitPrice, bill.currency);
    return (
      <li>
        {imageUrl && <img src={imageUrl} alt="" loading="lazy" />}
        <div>
          <bdi>{name}</bdi>
          <small>
            {dotted(variantName, price && (editable ? `${price} each` : `${item.quantity} × ${price}`))}
          </small>
          <ErrorText name={field} error={errors[field]} />
        </div>
        {editable && (
          <input
            name={field}
            type="number"
            min={0}
            max={MAX_QUANTITY}
            value={postedQuantity(form, checkout, index)}
            aria-label={`Quantity of ${dotted(name, variantName)}`}
            {...invalidIf(field, errors[field])}
          />
        )}
      </li>
    );
  }
  return (
    <>
      <input type="hidden" name="shownCart" value={cartStamp(checkout)} />
      <ul class="lines">{checkout.items.map(line)}</ul>
      {editable && checkout.items.length > 1 && <p class="note">A quantity of 0 removes an item.</p>}
    </>
  );
}

const CODE_FIELD = { name: 'discountCode', label: 'Discount code', autocomplete: 'off', optional: true };

export function CodeInput({ checkout, errors, form }: CartView): VNode {
  const error = errors.discountCode;
  return (
    <>
      <input type="hidden" name="shownCode" value={checkout.discountCode ?? ''} />
      <Input field={CODE_FIELD} value={form?.get('discountCode') ?? checkout.discountCode} error={error} />
    </>
  );
}

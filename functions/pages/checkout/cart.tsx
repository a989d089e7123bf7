import type { VNode } from 'preact';
import { shorten } from '../../catalog/shorten';
import type { Checkout } from '../../checkout/store';
import { sum } from '../../platform/collections';
import { originSource } from '../../platform/html-page';
import { formatMoney } from '../../platform/money';
import { MAX_QUANTITY } from '../../pricing/cart';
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
  quantity: number;
}

/** What a page under 30 KB can spare for the names and picture URLs of the largest cart. */
const LINES_BYTES = 7500;
const PICTURE_TAG_BYTES = 35;

/** At most: `&quot;` is the longest escape. */
const htmlBytes = (text: string): number => Buffer.byteLength(text.replace(/[&<"]/g, '&quot;'));

function shortenToBytes(text: string, maxBytes: number): string {
  let length = Math.min(shorten(text).length, Math.floor(maxBytes));
  while (htmlBytes(shorten(text, length)) > maxBytes) length--;
  return shorten(text, length);
}

/** From the catalog, since a cart that cannot be ordered has no bill. A long cart loses its pictures first. */
function linesOf({ checkout: { items }, quote: { products, bill } }: CartView): Line[] {
  // Each name is also in the label of its quantity.
  const share = LINES_BYTES / items.length / 2;
  const lines = items.map(({ productId, variantId, quantity }) => {
    const product = products.get(productId);
    const variant = product?.variants.find(({ id }) => id === variantId);
    const billed = bill?.lines.find((each) => each.productId === productId && each.variantId === variantId);
    const variantName = shortenToBytes(variant?.name ?? product?.variantName ?? '', share / 2);
    return {
      name: shortenToBytes(product?.name ?? 'An item that is no longer sold', share - htmlBytes(variantName)),
      variantName,
      imageUrl: variant?.imageUrl || product?.imageUrl,
      unitPrice: billed?.unitPrice,
      quantity,
    };
  });
  const bytes = lines.map(
    ({ name, variantName, imageUrl }) =>
      2 * htmlBytes(name + variantName) + (imageUrl ? htmlBytes(imageUrl) + PICTURE_TAG_BYTES : 0),
  );
  return sum(bytes) <= LINES_BYTES ? lines : lines.map((line) => ({ ...line, imageUrl: undefined }));
}

export const pictureSources = (view: CartView): string[] =>
  linesOf(view).flatMap(({ imageUrl }) => originSource(imageUrl));

export function CartLines({ editable, ...view }: CartView & { editable: boolean }): VNode {
  const { checkout, quote, errors, form } = view;
  const { bill } = quote;
  function line({ name, variantName, imageUrl, unitPrice, quantity }: Line, index: number): VNode {
    const field = `items.${index}`;
    const price = bill && unitPrice !== undefined && formatMoney(unitPrice, bill.currency);
    return (
      <li>
        {imageUrl && <img src={imageUrl} alt="" loading="lazy" />}
        <div>
          <bdi>{name}</bdi>
          <small>
            {dotted(variantName, price && (editable ? `${price} each` : `${quantity} × ${price}`))}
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
      <ul class="lines">{linesOf(view).map(line)}</ul>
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

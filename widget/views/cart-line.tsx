import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import type { ToolFailure } from '../../functions/mcp/widget-contract';
import { Button, IconButton } from '../parts/buttons';
import { moneyIn } from '../parts/money';
import { Picture } from '../parts/picture';
import { Stepper } from '../parts/stepper';
import { namesOf, offerOf, quotedLine, setQuantity, stockOf } from '../shop/cart';
import { dotted } from '../shop/format';
import { loadProduct } from '../shop/listing';
import { go, type Item, type Shop } from '../shop/state';
import { pictureOf } from '../shop/variants';

export function CartLine({ shop, item, failure }: { shop: Shop; item: Item; failure?: ToolFailure }): VNode {
  const { state } = shop;
  const { productId, quantity } = item;
  const product = state.products.get(productId);
  // A refused line means that the stock known here is out of date.
  useEffect(() => {
    if (!product || failure) void loadProduct(shop, productId);
  }, [failure?.errorCode]);

  const offer = offerOf(state, item);
  const { name = 'Item', variantName } = namesOf(state, item);
  const unitPrice = quotedLine(state, item)?.unitPrice ?? offer?.price;
  const money = moneyIn(shop, state.pricing?.quote?.currency);
  const needsVariant = item.variantId === undefined && Boolean(product?.variants.length);
  const picture =
    product &&
    pictureOf(
      product,
      product.variants.find(({ id }) => id === item.variantId),
    );
  const label = dotted(name, variantName);

  function remove(): void {
    document.querySelector('main')?.focus();
    setQuantity(shop, item, 0);
  }
  function chooseVariant(): void {
    remove();
    go(shop, { name: 'product', productId });
  }

  return (
    <li class="line">
      <Picture url={picture?.isDoubtful ? undefined : picture?.url} name={name} />
      <div class="list">
        <p>
          <bdi class="name">{name}</bdi>
          <small>
            {dotted(
              variantName,
              !item.variantId && product?.unit,
              quantity > 1 && unitPrice !== undefined && `${money(unitPrice)} each`,
            )}
          </small>
        </p>
        <div class="spread">
          {needsVariant ? (
            <Button kind="link" onPress={chooseVariant}>
              Choose an option
            </Button>
          ) : (
            <Stepper
              shop={shop}
              name={label}
              value={quantity}
              min={1}
              max={stockOf(offer)}
              onChange={(next) => setQuantity(shop, item, next)}
            />
          )}
          <b class="amount">{unitPrice && money(unitPrice * quantity)}</b>
        </div>
        {failure && !needsVariant && (
          <p class="error" role="alert">
            {failure.message}
          </p>
        )}
      </div>
      <IconButton icon="bin" label={`Remove ${label}`} onPress={remove} />
    </li>
  );
}

import type { VNode } from 'preact';
import { moneyIn } from '../parts/money';
import { Picture } from '../parts/picture';
import { Stepper } from '../parts/stepper';
import { quantityOf, setQuantity, stockOf } from '../shop/cart';
import { dotted, plural } from '../shop/format';
import { go, type ListedProduct, type Shop } from '../shop/state';

export function ProductCard({ shop, listed }: { shop: Shop; listed: ListedProduct }): VNode {
  const { id: productId, name, price, currency, imageUrl, inStock, hasVariants, weakMatch } = listed;
  const { products, basket, ready } = shop.state;
  const product = products.get(productId);
  const pricesVary = product ? product.variants.some((variant) => variant.price !== price) : hasVariants;
  const options = product ? plural(product.variants.length, 'option') : 'Options';
  const quantity = quantityOf(basket.items, { productId });
  const stock = stockOf(product);
  return (
    <li class={inStock ? 'card' : 'card sold-out'}>
      <button data-product={productId} onClick={() => go(shop, { name: 'product', productId })}>
        <Picture url={imageUrl} name={name} />
        <small>{dotted(weakMatch && 'Partial match', product?.metadata.brand)}</small>
        <span class="name" dir="auto">
          {name}
        </span>
        <span class="price">
          <b>
            {pricesVary && 'From '}
            {moneyIn(shop, currency)(price)}
          </b>{' '}
          <small>{hasVariants ? options : dotted(product?.variantName, product?.unit)}</small>
        </span>
        {inStock && quantity > stock && <span class="error">Only {stock} left</span>}
        {!inStock && <span class="pill tag">Sold out</span>}
      </button>
      {ready && inStock && !hasVariants && (
        <div class="quick">
          <Stepper
            shop={shop}
            name={name}
            value={quantity}
            max={stock}
            onChange={(next) => setQuantity(shop, { productId }, next)}
          />
        </div>
      )}
    </li>
  );
}

import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ToolFailure } from '../../functions/mcp/widget-contract';
import { Button } from '../parts/buttons';
import { CartBar } from '../parts/cart-bar';
import { Hint, Notice, Skeleton, Title, Trouble } from '../parts/messages';
import { Delivery, moneyIn } from '../parts/money';
import { Picture } from '../parts/picture';
import { AboutLink } from '../parts/seller';
import { Stepper } from '../parts/stepper';
import { quantityOf, setQuantity, stockOf } from '../shop/cart';
import { dotted } from '../shop/format';
import { loadProduct } from '../shop/listing';
import type { Product, ProductScreen, Shop } from '../shop/state';
import { axesOf, firstChoice, pictureOf, variantWith } from '../shop/variants';
import { Failure } from './outcomes';
import { VariantPicker } from './variant-picker';

const LOW_STOCK = 10;
const SHORT_DESCRIPTION = 280;

function Description({ text }: { text: string }): VNode {
  const [isOpen, setOpen] = useState(false);
  const isLong = text.length > SHORT_DESCRIPTION;
  return (
    <div>
      <p class={isLong && !isOpen ? 'soft clamped' : 'soft prose'} dir="auto">
        {text}
      </p>
      {isLong && (
        <Button kind="link" onPress={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Read more'}
        </Button>
      )}
    </div>
  );
}

interface Props {
  shop: Shop;
  screen: ProductScreen;
}

function Details({ shop, screen, product }: Props & { product: Product }): VNode {
  const { id: productId, name, variants, category, subcategory, unit, description } = product;
  const { basket, info, ready, fullscreen } = shop.state;
  const [quantity, setWanted] = useState(1);
  const axes = axesOf(variants);
  const first = firstChoice(variants);
  const chosen = screen.chosen ?? (first ? axes.map((axis) => axis.valueOf(first)) : []);
  const choose = (values: string[]): void => shop.set({ screen: { ...screen, chosen: values } });
  const variant = variantWith(variants, axes, chosen);
  const offer = first ? variant : product;
  const picture = pictureOf(product, variant);
  const choice = { productId, variantId: variant?.id };
  const money = moneyIn(shop, product.currency);

  const stock = offer ? stockOf(offer) : 0;
  const inCart = quantityOf(basket.items, choice);
  const room = stock - inCart;
  const none = offer ? 'Sold out' : 'Not available';
  const delivery = info?.fulfillment.options.find(({ someAreasOnly }) => !someAreasOnly);
  function add(): void {
    setQuantity(shop, choice, inCart + quantity);
    choose(chosen);
    setWanted(1);
  }

  // Inline, the widget cannot stick it to the foot of the screen, so it goes where the buyer has just tapped.
  const cartBar = <CartBar shop={shop} quiet={inCart === 0} />;

  return (
    <>
      <div class="columns product">
        <div class="list photo">
          <Picture url={picture.url} name={name} />
          {picture.isDoubtful && <small>This picture may show another option.</small>}
        </div>
        <div class="stack">
          <div>
            <small>{dotted(product.metadata.brand, category, subcategory)}</small>
            <Title>{name}</Title>
            <p class="price offer" role="status">
              <b>{offer && money(offer.price)}</b>
              <span class="soft">
                {dotted(product.variantName, unit, info?.orderRules.pricesIncludeTax === false && 'plus tax')}
              </span>
              <span class={`pill ${stock === 0 ? 'bad' : stock <= LOW_STOCK ? 'warn' : 'good'}`}>
                {stock === 0 ? none : stock <= LOW_STOCK ? `Only ${stock} left` : 'In stock'}
              </span>
            </p>
          </div>
          <VariantPicker variants={variants} axes={axes} chosen={chosen} money={money} onChoose={choose} />
          <Notice>
            {offer
              ? room > 0 && quantity > room && `You can add at most ${room}.`
              : `It does not come in ${chosen.join(' / ')}. Change one of your choices.`}
          </Notice>
          <div class="buy">
            {room > 0 && (
              <Stepper shop={shop} name={name} value={quantity} min={1} max={room} onChange={setWanted} />
            )}
            <Button
              kind={inCart ? 'secondary' : 'primary'}
              disabled={!ready || quantity > room}
              onPress={add}
            >
              {stock === 0 ? none : room > 0 ? 'Add to cart' : 'No more in stock'}
            </Button>
          </div>
          {inCart > 0 && <Hint icon="check">{inCart} in your cart</Hint>}
          {!fullscreen && cartBar}
          {delivery && (
            <div class="panel">
              <Delivery option={delivery} money={money} />
            </div>
          )}
          {description && <Description text={description} />}
          <AboutLink shop={shop} />
        </div>
      </div>
      {fullscreen && cartBar}
    </>
  );
}

/** Shows what is known at once, and refreshes it, since a result in an old chat has old prices and stock. */
export function ProductView({ shop, screen }: Props): VNode {
  const id = screen.productId;
  const [failure, setFailure] = useState<ToolFailure>();
  const load = (): Promise<void> => loadProduct(shop, id).then(setFailure);
  useEffect(() => void load(), []);

  const product = shop.state.products.get(id);
  if (failure?.errorCode === 'PRODUCT_NOT_FOUND') return <Failure shop={shop} failure={failure} />;
  if (!product) return failure ? <Trouble text={failure.message} retry={load} /> : <Skeleton />;
  return <Details shop={shop} screen={screen} product={product} />;
}

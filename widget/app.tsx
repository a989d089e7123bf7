import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Header } from './parts/header';
import { Notice, Skeleton } from './parts/messages';
import type { Shop } from './shop/state';
import { About } from './views/about';
import { BuyerForm } from './views/buyer-form';
import { Cart } from './views/cart';
import { Catalog } from './views/catalog';
import { CheckoutPageOffer } from './views/checkout-page-offer';
import { FindOrders } from './views/find-orders';
import { OrderView } from './views/order';
import { Failure, Saved } from './views/outcomes';
import { ProductView } from './views/product';

function viewFor(shop: Shop): VNode {
  const { screen, ready } = shop.state;
  if (screen.name === 'catalog') return <Catalog shop={shop} />;
  if (screen.name === 'product') return <ProductView key={screen.productId} shop={shop} screen={screen} />;
  if (screen.name === 'failure') return <Failure shop={shop} failure={screen.failure} />;
  if (screen.name === 'saved') return <Saved shop={shop} />;
  if (screen.name === 'find') return <FindOrders shop={shop} />;
  if (!ready) return <Skeleton />;
  if (screen.name === 'cart') return <Cart shop={shop} />;
  if (screen.name === 'form') return <BuyerForm shop={shop} form={screen} />;
  if (screen.name === 'order') return <OrderView key={screen.invoiceNumber} shop={shop} screen={screen} />;
  return <About shop={shop} />;
}

export function App({ shop }: { shop: Shop }): VNode {
  const { screen, previous, touched, fullscreen, blockedUrl } = shop.state;

  // Focus follows the buyer to each screen, or back to the product they left. A mount never takes it from the chat.
  useLayoutEffect(() => {
    if (!touched) return;
    const left = previous?.name === 'product' && screen.name === 'catalog' ? previous.productId : '';
    const card = document.querySelector<HTMLElement>(`[data-product="${CSS.escape(left)}"]`);
    if (!card) scrollTo(0, 0);
    (card ?? document.querySelector<HTMLElement>('h1') ?? document.querySelector('main'))?.focus();
  }, [previous]);

  return (
    <div class={fullscreen ? 'app fullscreen' : 'app'}>
      <Header shop={shop} />
      <main tabIndex={-1}>
        {blockedUrl && (
          <Notice>
            This app did not open the link. Copy it into your browser: <span class="copy">{blockedUrl}</span>
          </Notice>
        )}
        {(screen.name === 'form' || screen.name === 'cart') && <CheckoutPageOffer shop={shop} />}
        {viewFor(shop)}
      </main>
    </div>
  );
}

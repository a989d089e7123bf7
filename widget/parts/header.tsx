import type { VNode } from 'preact';
import { countOf } from '../shop/cart';
import { plural } from '../shop/format';
import { go, type Screen, type Shop, type State } from '../shop/state';
import { IconButton } from './buttons';
import { Picture } from './picture';

function screenBefore({ screen, previous, browsed }: State): Screen | undefined {
  if (screen.name === 'catalog' || screen.name === 'waiting') return undefined;
  if (screen.name === 'about' && previous) return previous;
  if (screen.name === 'form') return screen.handBack ? undefined : { name: 'cart' };
  return (screen.name === 'cart' && browsed) || { name: 'catalog' };
}

export function Header({ shop }: { shop: Shop }): VNode {
  const { info, screen, basket, fullscreen, ready } = shop.state;
  const back = screenBefore(shop.state);
  const count = countOf(basket.items);
  const isBrowsing = screen.name === 'catalog' || screen.name === 'product' || screen.name === 'about';
  return (
    <header>
      {back && <IconButton icon="back" label="Back" onPress={() => go(shop, back)} />}
      <div class="brand">
        {info && (
          <button onClick={() => screen.name !== 'about' && go(shop, { name: 'about' })}>
            <Picture url={info.logoUrl} name={info.name} fallback={[...info.name][0]} />
            <span class="unseen">About </span>
            <b dir="auto">{info.name}</b>
          </button>
        )}
      </div>
      {fullscreen && (
        <IconButton icon="shrink" label="Leave full screen" onPress={() => shop.host.requestMode('inline')} />
      )}
      {ready && isBrowsing && (
        <IconButton
          icon="bag"
          label={`Cart, ${plural(count, 'item')}`}
          onPress={() => go(shop, { name: 'cart' })}
        >
          {count > 0 && <span class="count">{count}</span>}
        </IconButton>
      )}
    </header>
  );
}

import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button, IconButton } from '../parts/buttons';
import { CartBar, LastOrder } from '../parts/cart-bar';
import { Notice, Outcome, Skeleton, Title, Trouble } from '../parts/messages';
import { plural } from '../shop/format';
import { loadPage } from '../shop/listing';
import type { Listing, Shop } from '../shop/state';
import { Chips, SearchTools, withoutFilter } from './filters';
import { ProductCard } from './product-card';

interface Props {
  shop: Shop;
  listing: Listing;
}

function Products({ shop, listing, isGrid }: Props & { isGrid: boolean }): VNode {
  const { query, products, nextPage, loading, failure } = listing;
  const list = useRef<HTMLUListElement>(null);
  const [canScroll, setCanScroll] = useState({ back: false, on: false });

  function measure(): void {
    const { scrollLeft = 0, scrollWidth = 0, clientWidth = 0 } = list.current ?? {};
    setCanScroll({ back: scrollLeft > 8, on: scrollLeft + clientWidth < scrollWidth - 8 });
  }
  useLayoutEffect(measure, [products, isGrid]);
  const turn = (direction: number): void =>
    list.current?.scrollBy(direction * list.current.clientWidth * 0.75, 0);

  async function loadMore(): Promise<void> {
    await loadPage(shop, query, nextPage);
    list.current?.children[products.length]?.querySelector('button')?.focus();
  }
  const more = nextPage !== undefined && loading !== 'first' && (
    <Button kind="secondary" onPress={loadMore}>
      Load more
    </Button>
  );
  return (
    <div class="shelf stack">
      <ul
        key={products[0]?.id}
        ref={list}
        class={isGrid ? 'grid' : 'carousel'}
        aria-busy={loading === 'first'}
        onScroll={measure}
      >
        {products.map((product) => (
          <ProductCard key={product.id} shop={shop} listed={product} />
        ))}
        {more && <li class="more">{more}</li>}
      </ul>
      {(canScroll.back || canScroll.on) && (
        <div class="arrows">
          <IconButton
            icon="back"
            label="Earlier products"
            disabled={!canScroll.back}
            onPress={() => turn(-1)}
          />
          <IconButton icon="next" label="Later products" disabled={!canScroll.on} onPress={() => turn(1)} />
        </div>
      )}
      <Notice>{failure?.message}</Notice>
    </div>
  );
}

const EMPTIED_BY: Record<NonNullable<Listing['emptiedBy']>, string> = {
  searchQuery: 'Try other words, or pick a category.',
  category: 'None is in that category.',
  subcategory: 'None is in that category.',
  inStock: 'The stock filter left none.',
  minPrice: 'All cost less than your lower limit.',
  maxPrice: 'All cost more than your limit.',
};

function NoProducts({ shop, listing }: Props): VNode {
  const { query, loading, failure, emptiedBy = 'searchQuery' } = listing;
  const isWords = emptiedBy === 'searchQuery';
  if (loading) return <Skeleton />;
  if (failure) return <Trouble text={failure.message} retry={() => loadPage(shop, query)} />;
  const { limit, sort, ...filters } = query;
  return Object.values(filters).some((value) => value !== undefined) ? (
    <Outcome icon="search" title="Nothing matched" text={EMPTIED_BY[emptiedBy]}>
      <Button
        kind="secondary"
        onPress={() => loadPage(shop, isWords ? {} : withoutFilter(listing, emptiedBy))}
      >
        {isWords ? 'Show everything' : 'Remove that filter'}
      </Button>
    </Outcome>
  ) : (
    <Outcome icon="bag" title="The shelves are empty" text="This shop has no products yet." />
  );
}

export function Catalog({ shop }: { shop: Shop }): VNode {
  const { listing, fullscreen, expanded } = shop.state;
  useEffect(() => {
    if (!listing) void loadPage(shop, {});
  }, []);
  if (!listing) return <Skeleton />;

  const { query, products, correctedQuery, budget, loading } = listing;
  const isGrid = Boolean(fullscreen || expanded);
  const words = correctedQuery ?? (budget ?? query).searchQuery;
  function expand(): void {
    shop.set({ expanded: true });
    shop.host.requestMode('fullscreen');
  }
  return (
    <>
      <LastOrder shop={shop} />
      <div class="spread">
        <Title>
          {words ? `Results for “${words}”` : query.subcategory || query.category || 'All products'}
        </Title>
        {!isGrid && (
          <Button kind="link" onPress={expand}>
            See all
          </Button>
        )}
      </div>
      {isGrid && <SearchTools shop={shop} query={query} />}
      <Chips shop={shop} listing={listing} />
      <p class="unseen" role="status">
        {loading ? 'Loading' : `${plural(products.length, 'product')} shown`}
      </p>
      {products.length > 0 ? (
        <Products shop={shop} listing={listing} isGrid={isGrid} />
      ) : (
        <NoProducts shop={shop} listing={listing} />
      )}
      <CartBar shop={shop} />
    </>
  );
}

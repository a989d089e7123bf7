import type { VNode } from 'preact';
import { Icon } from '../parts/icon';
import { moneyIn } from '../parts/money';
import { minorDigits } from '../shop/format';
import { loadPage } from '../shop/listing';
import { currencyOf, type Listing, type Query, type Shop } from '../shop/state';

const SORT_LABELS: Record<NonNullable<Query['sort']>, string> = {
  relevance: 'Best match',
  price_asc: 'Lowest price',
  price_desc: 'Highest price',
  name: 'Name, A to Z',
};

/** The query as it was applied: a budget that was typed among the words counts as price limits. */
function appliedQuery({ query, budget }: Listing): Query {
  if (!budget) return query;
  const maxPrice = Math.min(query.maxPrice ?? Infinity, budget.maxPrice ?? Infinity);
  return {
    ...query,
    searchQuery: budget.searchQuery || undefined,
    minPrice: Math.max(query.minPrice ?? 0, budget.minPrice ?? 0) || undefined,
    maxPrice: maxPrice < Infinity ? maxPrice : undefined,
  };
}

export const withoutFilter = (listing: Listing, name: string): Query => ({
  ...appliedQuery(listing),
  [name]: undefined,
});

export function SearchTools({ shop, query }: { shop: Shop; query: Query }): VNode {
  const scale = 10 ** minorDigits(currencyOf(shop.state));
  const refine = (change: Query): void => void loadPage(shop, { ...query, ...change });
  function search(typed: string): void {
    const searchQuery = typed.trim() || undefined;
    if (searchQuery !== query.searchQuery)
      refine({ searchQuery, category: undefined, subcategory: undefined });
  }
  // Typing is left alone by redraws; the box follows the query only when the query changes.
  const showing = (text: string) => (input: HTMLInputElement | null) => {
    if (input && input.dataset.shown !== text) input.value = input.dataset.shown = text;
  };
  return (
    <div class="tools" role="search">
      <label class="search">
        <Icon name="search" />
        <input
          type="search"
          aria-label="Search the shop"
          placeholder="Search the shop"
          maxLength={200}
          ref={showing(query.searchQuery ?? '')}
          // The box's own X raises no change event until the box is left.
          onInput={({ currentTarget: { value } }) => value || search(value)}
          onChange={({ currentTarget: { value } }) => search(value)}
        />
      </label>
      <select
        aria-label="Sort by"
        value={query.sort ?? 'relevance'}
        onChange={({ currentTarget: { value } }) => refine({ sort: value as Query['sort'] })}
      >
        {Object.entries(SORT_LABELS).map(([sort, label]) => (
          <option value={sort}>{label}</option>
        ))}
      </select>
      <input
        type="number"
        inputMode="decimal"
        min={0}
        step="any"
        aria-label="Max price"
        placeholder="Max price"
        ref={showing(query.maxPrice ? String(query.maxPrice / scale) : '')}
        onChange={({ currentTarget: { valueAsNumber: price } }) =>
          refine({ minPrice: undefined, maxPrice: price > 0 ? Math.round(price * scale) : undefined })
        }
      />
    </div>
  );
}

/** The filters in force, each one removable, then the categories. */
export function Chips({ shop, listing }: { shop: Shop; listing: Listing }): VNode {
  const { info } = shop.state;
  const { suggestedCategories = [], products } = listing;
  const {
    searchQuery,
    category = '',
    subcategory,
    minPrice,
    maxPrice,
    inStock,
    sort,
  } = appliedQuery(listing);
  const money = moneyIn(shop, products[0]?.currency);
  const filters = {
    searchQuery,
    subcategory,
    minPrice: minPrice && `From ${money(minPrice)}`,
    maxPrice: maxPrice !== undefined && `Up to ${money(maxPrice)}`,
    inStock: inStock !== undefined && (inStock ? 'In stock' : 'Sold out'),
  };
  const isChosen = (name: string): boolean => name.toLowerCase() === category.toLowerCase();
  const known = [...new Set(['', ...suggestedCategories, ...(info?.categories ?? [])])];
  if (!known.some(isChosen)) known.push(category);
  const categories = info && known.length === 1 ? [] : known;

  return (
    <div class="chips" role="group" aria-label="Filters">
      {Object.entries(filters).map(([name, label]) =>
        label ? (
          <button
            class="chip"
            aria-label={`Remove filter: ${label}`}
            onClick={() => void loadPage(shop, withoutFilter(listing, name))}
          >
            {label}
            <Icon name="close" />
          </button>
        ) : null,
      )}
      {categories.map((name) => (
        <button
          key={name}
          class="chip"
          aria-pressed={isChosen(name) && !searchQuery}
          onClick={() =>
            void loadPage(shop, { category: name || undefined, sort, minPrice, maxPrice, inStock })
          }
        >
          {name || 'All'}
        </button>
      ))}
    </div>
  );
}

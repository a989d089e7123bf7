import type { ComponentChildren, VNode } from 'preact';
import type { PriceJump } from '../../../ingestion/sync/price-jumps';
import { originSource } from '../../../platform/html-page';
import { formatMoney } from '../../../platform/money';
import type { Page } from '../../route';

export const CATALOG_PATH = '/console/catalog';
export const UPLOAD_PATH = `${CATALOG_PATH}/upload`;
export const HELD_PATH = `${CATALOG_PATH}/held`;
export const BACK_TO_CATALOG = { href: CATALOG_PATH, label: 'Catalog' };

interface Pictured {
  name: string;
  imageUrl: string;
}

/** A page may load pictures only from where its own products keep theirs. */
export function allowPictures(products: Pictured[]): Page['allow'] {
  return { 'img-src': [...new Set(products.flatMap(({ imageUrl }) => originSource(imageUrl)))] };
}

export function priceRange(lowest: number, highest: number, currency: string): string {
  return [...new Set([lowest, highest])].map((price) => formatMoney(price, currency)).join(' – ');
}

export function jumpText({ variantName, oldPrice, newPrice }: PriceJump, currency: string): string {
  const jump = `was ${formatMoney(oldPrice, currency)}, now ${formatMoney(newPrice, currency)}`;
  return variantName ? `${variantName}: ${jump}` : `Price ${jump}`;
}

interface RowProps {
  product: Pictured;
  about?: ComponentChildren;
  end?: ComponentChildren;
  children?: ComponentChildren;
}

export function ProductRow({ product: { name, imageUrl }, about, end, children }: RowProps): VNode {
  return (
    <li class="row product">
      {originSource(imageUrl).length > 0 ? (
        <img class="picture" src={imageUrl} alt="" loading="lazy" />
      ) : (
        <span class="picture" />
      )}
      <div class="about">
        <b>{name}</b>
        {about}
      </div>
      {end && <div class="end">{end}</div>}
      {children}
    </li>
  );
}

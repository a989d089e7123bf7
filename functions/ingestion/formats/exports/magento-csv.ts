import { settingName } from '../../../merchants/config/mapping';
import { InputError } from '../../../platform/errors';
import { quoted, type OfferDraft, type PriceValue, type ProductDraft } from '../../mapping/draft';
import { createRowStore, type RowStore } from '../../mapping/row-store';
import { deepest, priceOf, quantityOf, statusOf, textOf } from '../../mapping/values';
import { cellAt, columnFinder, placesFrom, type Table, type TableFormat } from '../table';

const COLUMNS = [
  'sku',
  'store_view_code',
  'product_type',
  'name',
  'description',
  'short_description',
  'categories',
  'product_online',
  'visibility',
  'price',
  'special_price',
  'special_price_from_date',
  'special_price_to_date',
  'base_image',
  'created_at',
  'qty',
  'is_in_stock',
  'manage_stock',
  'use_config_manage_stock',
  'allow_backorders',
  'configurable_variations',
] as const;

const FIELD_NAMES = {
  sku: 'id',
  store_view_code: 'storeView',
  product_type: 'rowType',
  short_description: 'description',
  categories: 'category',
  product_online: 'published',
  visibility: 'published',
  special_price: 'salePrice',
  special_price_from_date: 'saleStartsAt',
  special_price_to_date: 'saleEndsAt',
  base_image: 'imageUrl',
  created_at: 'dateOrder',
  qty: 'stockQuantity',
  is_in_stock: 'inStock',
  manage_stock: 'tracksStock',
  use_config_manage_stock: 'tracksStock',
  allow_backorders: 'backorders',
  configurable_variations: 'variants',
};

/** A row's filled cells. */
type Line = Partial<Record<(typeof COLUMNS)[number], PriceValue>> & { row: number; problem?: string };

const SOLD_TYPES = ['simple', 'virtual', 'downloadable', 'configurable'];

/** A row with a store view only overrides the cells that it fills. */
function merged(lines: Line[], storeView: string | undefined): Line | undefined {
  const base = lines.find((line) => !line.store_view_code) ?? lines[0];
  const override = storeView ? lines.find((line) => line.store_view_code === storeView) : undefined;
  return base && { ...base, ...override, row: base.row };
}

/** "sku=A,size=S|sku=B,size=M" */
function childrenOf(variations: unknown): { sku: string; options: Record<string, string> }[] {
  return textOf(variations)
    .split('|')
    .flatMap((child) => {
      const pairs = child.split(/[,;](?=\s*\w+=)/).map((pair) => pair.split(/=(.*)/s, 2).map(textOf));
      const {
        sku,
        price,
        display,
        image,
        default: isDefault,
        ...rest
      } = Object.fromEntries(pairs) as Record<string, string>;
      const label = (code: string): string =>
        code.charAt(0).toUpperCase() + code.slice(1).replaceAll('_', ' ');
      const options = Object.fromEntries(Object.entries(rest).map(([code, value]) => [label(code), value]));
      return sku ? [{ sku, options }] : [];
    });
}

/** Magento runs a special price over whole days, whatever time its export prints. */
function dayOf(value: unknown): string {
  return textOf(value)
    .slice(0, 100)
    .replace(/(?:T|,?\s+)\d\d?:\d\d.*$/, '');
}

function readOffer(line: Line): OfferDraft {
  const isManaged = statusOf(line.manage_stock) !== 'no' || statusOf(line.use_config_manage_stock) !== 'no';
  const isCounted = isManaged && !quantityOf(line.allow_backorders);
  const isOnline = line.product_online === undefined || statusOf(line.product_online) === 'yes';
  const status = statusOf(line.is_in_stock);
  return {
    row: line.row,
    skip: line.problem ?? (isOnline ? undefined : 'It is disabled.'),
    id: textOf(line.sku),
    sku: textOf(line.sku),
    price: line.price,
    salePrice: line.special_price,
    saleStartsAt: dayOf(line.special_price_from_date),
    saleEndsAt: dayOf(line.special_price_to_date),
    inStock: isManaged && status ? status === 'yes' : undefined,
    stockQuantity: isCounted ? quantityOf(line.qty, line.price) : undefined,
    imageUrl: textOf(line.base_image),
  };
}

function isHidden(line: Line): boolean {
  return /^(?:1|not visible.*|nicht.*|non visib.*|no visible.*)$/i.test(textOf(line.visibility));
}

function toProduct(line: Line, store: RowStore<Line>, storeView: string | undefined): ProductDraft {
  const offer = readOffer(line);
  const type = textOf(line.product_type).toLowerCase() || 'simple';
  const variants = childrenOf(line.configurable_variations).map(({ sku, options }): OfferDraft => {
    const child = merged(store.get(sku), storeView);
    if (!child) return { row: line.row, skip: `Its child ${quoted(sku)} is not in this file.` };
    return { ...readOffer(child), options, ...(offer.inStock === false && { inStock: false }) };
  });
  const paths = textOf(line.categories)
    .split(/(?<!\\),(?! )/)
    .map((path) => path.split(/(?<!\\)\//).slice(1));
  if (!SOLD_TYPES.includes(type)) offer.skip ??= `Products of type ${quoted(type)} are not sold.`;
  if (isHidden(line)) offer.skip ??= 'It is not visible individually.';
  if (type === 'configurable' && variants.length === 0)
    offer.skip ??= 'It is a configurable product with no variations.';
  return {
    ...offer,
    name: textOf(line.name),
    description: textOf(line.description ?? line.short_description),
    categoryPath: deepest(paths).map((part) => part.replace(/\\([/,])/g, '$1')),
    otherDate: textOf(line.created_at),
    variants,
  };
}

export const magentoCsv: TableFormat = (header, { storeView }) => {
  const column = columnFinder(header);
  const isOwn =
    column('store_view_code', 'product_online', 'attribute_set_code', 'configurable_variations') >= 0;
  if (!isOwn || Math.min(column('sku'), column('name'), column('price')) < 0) return undefined;
  const places = COLUMNS.map((name) => [name, column(name)] as const);

  const read: Table['read'] = async function* (rows) {
    const store = createRowStore<Line>();
    const children = new Set<string>();
    let hasStoreView = !storeView;
    try {
      for await (const row of rows) {
        const line: Line = { row: row.row, problem: row.problem };
        for (const [name, index] of places) {
          const value = priceOf(cellAt(row, index));
          if (value !== '' && value !== '__EMPTY__VALUE__') line[name] = value;
        }
        hasStoreView ||= line.store_view_code === storeView;
        for (const { sku } of line.configurable_variations ? childrenOf(line.configurable_variations) : [])
          children.add(sku);
        if (line.sku === undefined) yield { row: row.row, skip: 'It has no SKU.' };
        else store.add(textOf(line.sku), line);
      }
      if (!hasStoreView)
        throw new InputError(`No row has the ${settingName('storeView')} ${quoted(storeView ?? '')}.`);
      for (const sku of store.keys()) {
        const line = merged(store.get(sku), storeView);
        if (line && !(children.has(sku) && isHidden(line))) yield toProduct(line, store, storeView);
      }
    } finally {
      store.close();
    }
  };
  return {
    format: 'Magento CSV',
    places: placesFrom(Object.fromEntries(places), FIELD_NAMES),
    reusesRows: true,
    read,
  };
};

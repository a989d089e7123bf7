import { InputError } from '../../../platform/errors';
import type { OfferDraft, PriceValue, ProductDraft } from '../../mapping/draft';
import { priceOf, quantityOf, statusOf, textOf } from '../../mapping/values';
import { MAX_VARIANTS } from '../limits';
import { cellAt, columnFinder, placesFrom, type Table, type TableFormat, type TableRow } from '../table';

const MAX_OPTIONS_LENGTH = 4000;
const FIELD_NAMES = {
  item: 'rowType',
  tracking: 'tracksStock',
  stock: 'stockQuantity',
  sale: 'salePrice',
  visible: 'published',
  purchasable: 'published',
  variantImage: 'imageUrl',
  image: 'imageUrl',
  importImage: 'imageUrl',
  isThumbnail: 'imageUrl',
};

interface Open {
  product: ProductDraft & { variants: OfferDraft[] };
  tracking: string;
}

/** "Type=…|Name=Size|Value=XSType=Swatch|Name=Color|Value=Red[#f00]", or in legacy files "[RB]Size=XS,[CS]Color=Red:#f00". */
function optionsOf(text: string): Record<string, string> {
  const pattern = text.startsWith('[')
    ? /\[\w+\]([^=[]*)=(.*?)(?=,\[|$)/g
    : /Name=([^|]*)\|Value=(.*?)(?=\s*Type=|$)/gs;
  return Object.fromEntries(
    [...text.slice(0, MAX_OPTIONS_LENGTH).matchAll(pattern)].map(([, name = '', value = '']) => [
      name,
      value.replace(/\[[^[]*\]$|:(?:#|http).*$/, ''),
    ]),
  );
}

/** Here a sale price always wins, even above the price, and 0.00 means none. */
function sellingPrice(price: PriceValue, sale: PriceValue): PriceValue {
  return /[1-9]/.test(String(sale)) ? sale : price;
}

/** The current layout ("Item" is Product, Variant or Image) and the legacy one ("Item Type" is Product, SKU or Rule). */
export const bigcommerceCsv: TableFormat = (header) => {
  const column = columnFinder(header);
  const at = {
    item: column('Item', 'Item Type'),
    id: column('ID', 'Product ID'),
    name: column('Name', 'Product Name'),
    sku: column('SKU', 'Product Code/SKU'),
    options: column('Options', 'Product Name'),
    tracking: column('Inventory Tracking', 'Track Inventory'),
    stock: column('Current Stock', 'Current Stock Level'),
    price: column('Price'),
    sale: column('Sale Price'),
    description: column('Description', 'Product Description'),
    category: column('Category'),
    brand: column('Brand Name'),
    visible: column('Is Visible', 'Product Visible?'),
    purchasable: column('Allow Purchases?'),
    variantImage: column('Variant Image URL'),
    image: column('Internal Image URL (Export)', 'Product Image URL - 1'),
    importImage: column('Image URL (Import)', 'Product Image File - 1'),
    isThumbnail: column('Image is Thumbnail'),
  };
  const isOwn = column('Inventory Tracking', 'Product Code/SKU', 'Is Visible', 'Options') >= 0;
  if (!isOwn || Math.min(at.item, at.name, at.price) < 0) return undefined;

  const text = (row: TableRow, index: number): string => textOf(cellAt(row, index));
  const imageOf = (row: TableRow): string => text(row, at.image) || text(row, at.importImage);
  const priceIn = (row: TableRow): PriceValue => {
    const price = sellingPrice(priceOf(cellAt(row, at.price)), priceOf(cellAt(row, at.sale)));
    return typeof price === 'string' ? price.replace(/^\[FIXED\]/i, '') : price;
  };
  const stockIn = (row: TableRow): number | undefined => quantityOf(cellAt(row, at.stock), priceIn(row));

  function openProduct(row: TableRow): Open {
    const tracking = text(row, at.tracking).toLowerCase().replace('by ', '');
    const isHidden = [at.visible, at.purchasable].some((index) => statusOf(text(row, index)) === 'no');
    const product = {
      row: row.row,
      skip: row.problem ?? (isHidden ? 'It is hidden or cannot be bought.' : undefined),
      id: text(row, at.sku) || text(row, at.id),
      sku: text(row, at.sku),
      name: text(row, at.name),
      description: text(row, at.description),
      // The current layout has only category ids.
      categoryPath: text(row, at.category).split(';')[0]?.split('/'),
      metadata: { brand: text(row, at.brand) },
      imageUrl: imageOf(row),
      price: priceIn(row),
      stockQuantity: tracking === 'product' ? stockIn(row) : undefined,
      variants: [],
    };
    return { product, tracking };
  }

  function addRow({ product, tracking }: Open, row: TableRow, item: string): void {
    const price = priceIn(row);
    if (item === 'variant' || item === 'sku') {
      if (product.variants.length >= MAX_VARIANTS)
        throw new InputError(
          `The product in row ${product.row} is over the limit of ${MAX_VARIANTS} variants.`,
        );
      product.variants.push({
        row: row.row,
        skip: row.problem,
        id: text(row, at.sku) || text(row, at.id),
        sku: text(row, at.sku),
        options: optionsOf(text(row, at.options)),
        price: price === '' ? product.price : price,
        stockQuantity: tracking === 'variant' || tracking === 'option' ? stockIn(row) : product.stockQuantity,
        imageUrl: text(row, at.variantImage) || imageOf(row),
      });
    } else if (item === 'image') {
      if (!product.imageUrl || statusOf(text(row, at.isThumbnail)) === 'yes') product.imageUrl = imageOf(row);
    } else if (item === 'rule' && price !== '') {
      const variant = product.variants.find(({ sku }) => sku && sku === text(row, at.sku));
      if (variant && /^\[FIXED\]/i.test(text(row, at.price))) variant.price = price;
      else
        (variant ?? product).skip ??=
          `The rule in row ${row.row} changes its price. Export in the current layout.`;
    }
  }

  const read: Table['read'] = async function* (rows) {
    let open: Open | undefined;
    for await (const row of rows) {
      const item = text(row, at.item).toLowerCase();
      if (item === 'product') {
        if (open) yield open.product;
        open = openProduct(row);
      } else if (open && ['variant', 'sku', 'image', 'video', 'rule'].includes(item)) addRow(open, row, item);
      else yield { row: row.row, skip: 'It is neither a Product row nor part of one above it.' };
    }
    if (open) yield open.product;
  };
  return { format: 'BigCommerce CSV', places: placesFrom(at, FIELD_NAMES), read };
};

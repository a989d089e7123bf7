// A made-up general store. Its vocabulary does not grow with it, so ten times the products means ten times the
// matches for every query, which is the hard case for search.
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';

const words = (text: string): string[] => text.split(' ');
const STYLES = words(
  'classic compact deluxe everyday folding handmade heavy insulated light modern organic portable premium rugged slim soft travel vintage washable waterproof',
);
const MATERIALS = words(
  'bamboo brass canvas ceramic copper cotton denim glass jute leather linen marble rubber silicone silk steel teak velvet wicker wool',
);
const KINDS = words(
  'apron backpack basket belt blanket bottle bowl candle chair clock coaster curtain cushion desk doormat flask frame glove hammock hanger helmet jacket kettle lamp lantern mirror notebook organiser pillow planter plate pouch purse quilt sandal scarf shelf shirt slipper spoon stool strainer table teapot towel tray tumbler umbrella vase wallet',
);
const SYLLABLES = words('ba da fi go ha ji ka lo ma ne pa ri sa tu vi ya zo dhu shi tra');
const RARE_WORDS = 8000;
const DESCRIPTION_WORDS = 40;

/** A seeded MINSTD random number generator, so that every run measures the same files. */
function seeded(): () => number {
  let state = 1;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}

const madeUpWord = (rank: number): string =>
  [1, 20, 400].map((place) => SYLLABLES[Math.floor(rank / place) % 20]).join('');

interface Item {
  id: string;
  name: string;
  kind: string;
  brand: string;
  price: string;
  stock: number;
  image: string;
  sentences: string[];
}

export const productId = (index: number): string => `item-${index}`;

function* items(count: number): Generator<Item> {
  const random = seeded();
  const pick = (choices: string[]): string => choices[Math.floor(random() * choices.length)] ?? '';
  // Word frequencies fall off as 1 / rank, as in real text.
  const prose = (): string => madeUpWord(Math.floor(RARE_WORDS ** random()));
  for (let index = 0; index < count; index++) {
    const [brand, kind] = [madeUpWord(Math.floor(random() * 300)), pick(KINDS)];
    const sentence = (): string =>
      `${[pick(STYLES), ...Array.from({ length: DESCRIPTION_WORDS / 4 - 2 }, prose), pick(MATERIALS)].join(' ')}.`;
    yield {
      id: productId(index),
      name: `${brand} ${pick(STYLES)} ${pick(MATERIALS)} ${kind}`,
      kind,
      brand,
      price: `${99 + Math.floor(random() * 4900)}.00`,
      stock: Math.floor(random() * 50),
      image: `https://images.shop.example/${productId(index)}.jpg`,
      sentences: [sentence(), sentence(), sentence(), sentence()],
    };
  }
}

const LAYOUTS = {
  plain: ({ id, name, kind, brand, price, stock, image, sentences }: Item) => ({
    id,
    name,
    category: kind,
    brand,
    price,
    stock,
    image,
    description: sentences.join(' '),
  }),
  shopify: ({ id, name, kind, brand, price, stock, image, sentences: [lead, ...points] }: Item) => ({
    Handle: id,
    Title: name,
    'Body (HTML)': `<p><strong>${name}</strong> &amp; ${lead}</p>\n<ul>\n${points.map((point) => `<li>${point}</li>\n`).join('')}</ul>`,
    Vendor: brand,
    Type: kind,
    Published: 'true',
    'Option1 Name': 'Title',
    'Option1 Value': 'Default Title',
    'Variant SKU': id.toUpperCase(),
    'Variant Inventory Tracker': 'shopify',
    'Variant Inventory Qty': stock,
    'Variant Inventory Policy': 'deny',
    'Variant Price': price,
    'Image Src': image,
    Status: 'active',
  }),
};

export type Layout = keyof typeof LAYOUTS;

/** Gives the feed's path, and writes it if it is not there yet. */
export async function ensureFeedFile(folder: string, layout: Layout, count: number): Promise<string> {
  const path = join(folder, `${layout}-${count}.csv`);
  if (existsSync(path)) return path;
  const rows = Array.from(items(count), (item) => LAYOUTS[layout](item));
  await writeFile(path, stringify(rows, { header: true }));
  return path;
}

/** One, two and three words in turn, and a typo in one query of five. */
export function searchQuery(round: number): string {
  const [style, material, kind = ''] = [STYLES[round % 19], MATERIALS[round % 17], KINDS[round % 49]];
  const typed = round % 5 === 4 && kind.length > 4 ? kind.slice(0, 3) + kind.slice(2) : kind;
  return [style, material, typed].slice(2 - (round % 3)).join(' ');
}

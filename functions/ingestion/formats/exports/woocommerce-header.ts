import { mapValues } from '../../../platform/collections';
import { columnFinder } from '../table';

/** In English, German, French, Spanish, Portuguese, Italian and Dutch. */
const NAMES = {
  id: ['ID'],
  type: ['Type', 'Typ', 'Tipo'],
  sku: ['SKU', 'Artikelnummer', 'UGS', 'COD'],
  name: ['Name', 'Nom', 'Nombre', 'Nome', 'Naam'],
  published: ['Published', 'Veröffentlicht', 'Publié', 'Publicado', 'Pubblicato', 'Gepubliceerd'],
  summary: ['Short description', 'Kurzbeschreibung', 'Description courte', 'Descripción corta'],
  description: ['Description', 'Beschreibung', 'Descripción', 'Descrição', 'Descrizione', 'Beschrijving'],
  saleStartsAt: ['Date sale price starts', 'Datum, an dem Angebotspreis beginnt'],
  saleEndsAt: ['Date sale price ends', 'Datum, an dem Angebotspreis endet'],
  inStock: ['In stock?', 'Vorrätig?', 'En stock ?', '¿En inventario?', 'Em estoque?', 'Op voorraad?'],
  stock: ['Stock', 'Lager', 'Bestand', 'Inventario', 'Estoque', 'Magazzino', 'Voorraad'],
  backorders: ['Backorders allowed?'],
  salePrice: [
    'Sale price',
    'Angebotspreis',
    'Tarif promo',
    'Precio rebajado',
    'Preço promocional',
    'Prezzo in offerta',
    'Actieprijs',
  ],
  price: [
    'Regular price',
    'Regulärer Preis',
    'Tarif régulier',
    'Precio normal',
    'Preço',
    'Prezzo di listino',
    'Reguliere prijs',
  ],
  categories: ['Categories', 'Kategorien', 'Categorías', 'Categorie', 'Categorieën'],
  tags: ['Tags', 'Schlagwörter', 'Étiquettes', 'Etiquetas'],
  images: ['Images', 'Bilder', 'Imágenes', 'Imagens', 'Immagini', 'Afbeeldingen'],
  parent: ['Parent', 'Übergeordnetes Produkt', 'Superior', 'Ascendente', 'Genitore', 'Hoofd'],
};

type Places = Record<keyof typeof NAMES, number>;

export interface WooColumns extends Places {
  brands: number;
  attributes: { name: number; value: number }[];
}

/**
 * A full export keeps its column order in every language. Its landmark is weight, length, width and height, each
 * with a unit in brackets; newer versions add a barcode and a low-stock column before them.
 */
function byPlace(header: string[]): Places | undefined {
  const units = header.map((name) => /[(（]([^()（）]+)[)）]$/.exec(name)?.[1]);
  const weight = [17, 18, 19].find(
    (at) => units[at] && units[at + 1] && units[at + 1] === units[at + 2] && units[at + 1] === units[at + 3],
  );
  if (weight === undefined || header.length < weight + 21) return undefined;
  const name = /GTIN/.test(header[3] ?? '') ? 4 : 3;
  if (weight - name !== 14 && weight - name !== 15) return undefined;
  return {
    id: 0,
    type: 1,
    sku: 2,
    name,
    published: name + 1,
    summary: name + 4,
    description: name + 5,
    saleStartsAt: name + 6,
    saleEndsAt: name + 7,
    inStock: name + 10,
    stock: name + 11,
    backorders: weight - 2,
    salePrice: weight + 6,
    price: weight + 7,
    categories: weight + 8,
    tags: weight + 9,
    images: weight + 11,
    parent: weight + 14,
  };
}

function attributeColumns(header: string[]): WooColumns['attributes'] {
  const column = columnFinder(header);
  const numbers = header.map((name) => (name.includes(':') ? undefined : /\d+/.exec(name)?.[0]));
  return numbers.flatMap((number, at) => {
    if (!number) return [];
    if (/^attribute /i.test(header[at] ?? ''))
      return /name$/i.test(header[at] ?? '')
        ? [{ name: at, value: column(`Attribute ${number} value(s)`, `Attribute ${number} value`) }]
        : [];
    // In any language an attribute takes four columns with its number, and a download two or three.
    const startsFour = numbers[at - 1] !== number && [1, 2, 3].every((next) => numbers[at + next] === number);
    return startsFour ? [{ name: at, value: at + 1 }] : [];
  });
}

export function findWooColumns(header: string[]): WooColumns | undefined {
  const column = columnFinder(header);
  const named = mapValues(NAMES, (names) => column(...names));
  const isNamed =
    Math.min(named.type, named.name, named.price) >= 0 &&
    (Math.max(named.published, named.parent) >= 0 || header[named.inStock]?.endsWith('?'));
  const isEnglish = column('Regular price') >= 0;
  // A translated export with a sale price but dates that cannot be found would sell at the wrong price.
  const datesAreKnown =
    isEnglish ||
    named.saleEndsAt >= 0 ||
    !header.some((name) => /\b(?:date|data|día|fecha)\b|datum/i.test(name));
  const placed = isEnglish ? undefined : byPlace(header);
  // A plug-in's own column moves the others along, so a known name outranks a place.
  const places = placed
    ? { ...placed, ...Object.fromEntries(Object.entries(named).filter(([, at]) => at >= 0)) }
    : isNamed && datesAreKnown
      ? named
      : undefined;
  return places && { ...places, brands: column('Brands'), attributes: attributeColumns(header) };
}

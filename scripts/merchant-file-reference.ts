import { merchantJsonSchema } from '../functions/merchants/merchant';
import { fieldRows, type Shape, table } from './schema-tables';

const HEADER = ['Key', 'Type', 'Notes'];

const alternatives = (shape: Shape = {}): Shape[] => shape.oneOf?.flatMap(alternatives) ?? [shape];

/** One table for a union. A key that only some alternatives have names them, by their value of `discriminator`. */
function unionTable(shapes: Shape[], discriminator: string): string {
  const users = new Map<string, unknown[]>();
  for (const shape of shapes) {
    const { const: name, enum: names = [name] } = shape.properties?.[discriminator] ?? {};
    const rows = fieldRows(shape).filter(([key]) => !key?.startsWith('`mapping.'));
    for (const row of rows.map((cells) => JSON.stringify(cells)))
      users.set(row, [...(users.get(row) ?? []), names.join(', ')]);
  }
  const rows = [...users].map(([row, names]) => [
    ...(JSON.parse(row) as string[]),
    names.length === shapes.length ? '' : names.join(', '),
  ]);
  return table([...HEADER, 'Only for'], rows);
}

export function merchantFileReference(): string {
  const file: Shape = merchantJsonSchema();
  const sources = alternatives(file.properties?.catalog?.properties?.source);
  const ofKind = (kind: string): Shape[] =>
    sources.filter(({ properties }) => properties?.kind?.const === kind);
  const custom = ofKind('api').at(-1)?.properties ?? {};
  return [
    '# Merchant file reference',
    '`npm run docs` writes this page and [`merchant.schema.json`](../merchant.schema.json) from the schema that checks the file. `?` marks what may be left out. Money is in minor units.',
    table(HEADER, fieldRows(file)),
    '## Feed source',
    unionTable(ofKind('feed'), 'channel'),
    '## API source',
    unionTable(ofKind('api'), 'platform'),
    "A custom API's `auth`:",
    unionTable(alternatives(custom.auth), 'kind'),
    'Its `paging`:',
    unionTable(alternatives(custom.paging), 'kind'),
    '## Database source',
    unionTable(ofKind('database'), 'engine'),
    '## Crawl source',
    table(
      HEADER,
      ofKind('scrape').flatMap((source) => fieldRows(source)),
    ),
    '## Mapping',
    table(HEADER, fieldRows(custom.mapping ?? {})),
  ].join('\n\n');
}

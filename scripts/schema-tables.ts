/** The parts of a JSON Schema that the references show. */
export interface Shape {
  type?: string | string[];
  description?: string;
  const?: unknown;
  enum?: unknown[];
  properties?: Record<string, Shape>;
  required?: string[];
  items?: Shape;
  anyOf?: Shape[];
  oneOf?: Shape[];
}

const BOUNDS = ['minimum', 'maximum', 'maxLength', 'minItems', 'maxItems', 'default'];

export function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

function typeOf(shape: Shape): string {
  const values = shape.enum ?? (shape.const === undefined ? undefined : [shape.const]);
  const types = (shape.anyOf ?? shape.oneOf)?.map(typeOf) ?? [shape.type].flat();
  return values?.map((value) => `\`${String(value)}\``).join(', ') ?? [...new Set(types)].join(' or ');
}

function notesOf(field: Shape): string {
  const bounds = Object.entries(field)
    .filter(([key, value]) => BOUNDS.includes(key) && Math.abs(Number(value)) !== Number.MAX_SAFE_INTEGER)
    .map(([key, value]) => `${key} \`${JSON.stringify(value)}\``);
  return [field.description, bounds.join(', ')].join(' ').trim();
}

/** A name, type and notes for each field, at any depth. */
export function fieldRows({ properties = {}, required = [] }: Shape, prefix = ''): string[][] {
  return Object.entries(properties).flatMap(([name, field]) => [
    [`\`${prefix}${name}${required.includes(name) ? '' : '?'}\``, typeOf(field), notesOf(field)],
    ...fieldRows(field.items ?? field, `${prefix}${name}${field.items ? '[]' : ''}.`),
  ]);
}

// The questions come from the schema, so a new kind of source needs none written for it.
import * as z from 'zod';
import { catalogConfigSchema } from '../../../functions/merchants/config/catalog';
import { parseJson } from '../../../functions/platform/json';
import type { Interview } from './interview';

interface Shape {
  type?: string;
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  description?: string;
  oneOf?: Shape[];
  properties?: Record<string, Shape>;
  required?: string[];
}

const WORDING: Partial<Record<string, string>> = {
  kind: 'How will the catalog arrive? A feed is a file',
  channel: 'Where is the file? With push, you upload it',
};
const USUAL: Partial<Record<string, string>> = { kind: 'feed', channel: 'push' };

const alternatives = (shape: Shape): Shape[] => shape.oneOf?.flatMap(alternatives) ?? [shape];

const choicesOf = (shape: Shape | undefined): string[] =>
  (shape?.enum ?? (shape?.const === undefined ? [] : [shape.const])).map(String);

function readerFor({ type = 'string' }: Shape = {}): (answer: string) => unknown {
  if (type === 'array') return (answer) => answer.split(/\s*,\s*/);
  return type === 'string' ? String : (answer) => parseJson(answer) ?? answer;
}

/** Asks what a source needs, and how it signs in. `flags` holds settings by their path within the source. */
export async function askSource(put: Interview['put'], flags: Map<string, string>): Promise<void> {
  const settled = new Set<string>();

  function settle(path: string, shape: Shape | undefined, choices = choicesOf(shape)): Promise<string> {
    settled.add(path);
    const wording = WORDING[path] ?? `Catalog ${path}${shape?.description ? ` (${shape.description})` : ''}`;
    return put(`catalog.source.${path}`, wording, {
      flag: path === 'kind' ? '--catalog' : `--source ${path}=…`,
      given: flags.get(path) ?? (choices.length === 1 ? choices[0] : undefined),
      choices: choices.length > 0 ? choices : undefined,
      usual: USUAL[path] ?? (typeof shape?.default === 'string' ? shape.default : undefined),
      read: readerFor(shape),
    });
  }

  async function walk(options: Shape[], prefix: string): Promise<void> {
    const fields = Object.entries(options[0]?.properties ?? {});
    const isTag = (name: string): boolean =>
      options.every(
        ({ properties, required }) => required?.includes(name) && choicesOf(properties?.[name]).length > 0,
      );
    const [tag] = fields.find(([name]) => !settled.has(prefix + name) && isTag(name)) ?? [];
    if (tag !== undefined) {
      const tagsOf = ({ properties }: Shape): string[] => choicesOf(properties?.[tag]);
      const chosen = await settle(prefix + tag, undefined, [...new Set(options.flatMap(tagsOf))]);
      return walk(
        options.filter((option) => tagsOf(option).includes(chosen)),
        prefix,
      );
    }
    for (const [name, field] of fields) {
      const path = prefix + name;
      const isWanted = options[0]?.required?.includes(name) || name === 'auth' || flags.has(path);
      if (settled.has(path) || !isWanted) continue;
      const isNested = (field.oneOf ?? field.properties) && !flags.has(path);
      await (isNested ? walk(alternatives(field), `${path}.`) : settle(path, field));
    }
  }

  await walk(alternatives(z.toJSONSchema(catalogConfigSchema.shape.source, { io: 'input' }) as Shape), '');
  for (const path of flags.keys()) if (!settled.has(path)) await settle(path, undefined);
}

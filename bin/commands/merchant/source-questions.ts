// The questions come from the schema, so a new kind of source needs none written for it.
import * as z from 'zod';
import { catalogConfigSchema } from '../../../functions/merchants/config/catalog';
import { parseJson } from '../../../functions/platform/json';
import type { Interview } from './interview';

interface JsonSchema {
  type?: string;
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  description?: string;
  oneOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
}

const WORDING: Partial<Record<string, string>> = {
  kind: 'How will the catalog arrive? A feed is a file',
  channel: 'Where is the file? With push, you upload it',
};
const FALLBACKS: Partial<Record<string, string>> = { kind: 'feed', channel: 'push' };

const alternatives = (shape: JsonSchema): JsonSchema[] => shape.oneOf?.flatMap(alternatives) ?? [shape];

const choicesOf = (shape: JsonSchema | undefined): string[] =>
  (shape?.enum ?? (shape?.const === undefined ? [] : [shape.const])).map(String);

function readerFor({ type = 'string' }: JsonSchema = {}): (answer: string) => unknown {
  if (type === 'array') return (answer) => answer.split(/\s*,\s*/);
  return type === 'string' ? String : (answer) => parseJson(answer) ?? answer;
}

/** Asks what a source needs, and how it signs in. `flags` holds settings by their path within the source. */
export async function askSource(fill: Interview['fill'], flags: Map<string, string>): Promise<void> {
  const asked = new Set<string>();

  function askFor(path: string, shape: JsonSchema | undefined, choices = choicesOf(shape)): Promise<string> {
    asked.add(path);
    const wording = WORDING[path] ?? `Catalog ${path}${shape?.description ? ` (${shape.description})` : ''}`;
    return fill(`catalog.source.${path}`, wording, {
      flag: path === 'kind' ? '--catalog' : `--source ${path}=…`,
      given: flags.get(path) ?? (choices.length === 1 ? choices[0] : undefined),
      choices: choices.length > 0 ? choices : undefined,
      fallback: FALLBACKS[path] ?? (typeof shape?.default === 'string' ? shape.default : undefined),
      read: readerFor(shape),
    });
  }

  async function walk(options: JsonSchema[], prefix: string): Promise<void> {
    const fields = Object.entries(options[0]?.properties ?? {});
    const isTag = (name: string): boolean =>
      options.every(
        ({ properties, required }) => required?.includes(name) && choicesOf(properties?.[name]).length > 0,
      );
    const [tag] = fields.find(([name]) => !asked.has(prefix + name) && isTag(name)) ?? [];
    if (tag !== undefined) {
      const tagsOf = ({ properties }: JsonSchema): string[] => choicesOf(properties?.[tag]);
      const chosen = await askFor(prefix + tag, undefined, [...new Set(options.flatMap(tagsOf))]);
      return walk(
        options.filter((option) => tagsOf(option).includes(chosen)),
        prefix,
      );
    }
    for (const [name, field] of fields) {
      const path = prefix + name;
      const isWanted = options[0]?.required?.includes(name) || name === 'auth' || flags.has(path);
      if (asked.has(path) || !isWanted) continue;
      const isNested = (field.oneOf ?? field.properties) && !flags.has(path);
      await (isNested ? walk(alternatives(field), `${path}.`) : askFor(path, field));
    }
  }

  await walk(
    alternatives(z.toJSONSchema(catalogConfigSchema.shape.source, { io: 'input' }) as JsonSchema),
    '',
  );
  for (const path of flags.keys()) if (!asked.has(path)) await askFor(path, undefined);
}

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

const FOLDER = join(import.meta.dirname, '../../../shared/ucp-schemas');
export const hasSchemas = existsSync(FOLDER);

const ajv = new Ajv2020({ strict: false, validateSchema: false });
addFormats(ajv);
for (const file of hasSchemas ? readdirSync(FOLDER, { recursive: true }) : []) {
  if (file.endsWith('.json')) ajv.addSchema(JSON.parse(readFileSync(join(FOLDER, file), 'utf8')));
}

const CATALOG_SCHEMAS = {
  search_catalog: ['shopping/catalog_search.json#/$defs/search_response'],
  lookup_catalog: ['shopping/catalog_lookup.json#/$defs/lookup_response'],
  get_product: ['shopping/catalog_lookup.json#/$defs/get_product_response'],
};
const CHECKOUT_SCHEMAS = ['fulfillment', 'discount'].map(
  (name) => `shopping/${name}.json#/$defs/dev.ucp.shopping.checkout`,
);

/** Against UCP's own schemas, if they are beside the project. */
export function expectSchema(name, value) {
  if (!hasSchemas) return;
  const validate = ajv.getSchema(`https://ucp.dev/draft/schemas/${name}`);
  expect(validate(value) ? [] : validate.errors).toEqual([]);
}

/** Also checks the rules for a checkout that the schemas leave to the text. */
export function expectValidReply(operation, reply) {
  // UCP has no schema for a protocol failure. Ours take the shape of an error message.
  if (!reply.ucp) return expectSchema('common/types/message_error.json', reply);
  if (reply.ucp.status === 'error') return expectSchema('common/types/error_response.json', reply);
  for (const name of CATALOG_SCHEMAS[operation] ?? CHECKOUT_SCHEMAS) expectSchema(name, reply);
  if (CATALOG_SCHEMAS[operation]) return;

  const { status, totals, messages, continue_url, order } = reply;
  expect(totals.reduce((sum, { type, amount }) => sum + (type === 'total' ? -amount : amount), 0)).toBe(0);
  expect(messages.some(({ severity }) => severity?.startsWith('requires_'))).toBe(
    status === 'requires_escalation',
  );
  expect(Boolean(continue_url)).toBe(['incomplete', 'requires_escalation'].includes(status));
  expect(Boolean(order)).toBe(status === 'completed');
}

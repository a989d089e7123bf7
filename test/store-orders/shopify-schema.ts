import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import {
  buildClientSchema,
  getVariableValues,
  NoDeprecatedCustomRule,
  parse,
  specifiedRules,
  validate,
} from 'graphql';

/** `dist/data/admin_<version>.json.gz` of the npm package @shopify/dev-mcp. `.ci/run` fetches and names it. */
export const SCHEMA_FILE = process.env.CHATSHOP_SHOPIFY_SCHEMA;

let schema;

/** What Shopify's published schema has against an operation, and against its variables if they are given. */
export function schemaErrors({ query, variables }) {
  schema ??= buildClientSchema(JSON.parse(gunzipSync(readFileSync(SCHEMA_FILE)).toString()).data, {
    assumeValid: true,
  });
  const document = parse(query);
  const rules = [...specifiedRules, NoDeprecatedCustomRule];
  const ofVariables =
    variables && getVariableValues(schema, document.definitions[0].variableDefinitions, variables);
  return [...validate(schema, document, rules), ...(ofVariables?.errors ?? [])].map(({ message }) => message);
}

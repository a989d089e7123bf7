import * as z from 'zod';
import { ERROR_STATUS, errorSchema } from './errors';
import { API_PATH, idempotencyKeySchema, type Operation } from './operation';

/** As input, so that a reply may gain fields without breaking a strict client. */
const jsonSchema = (schema: z.ZodType): z.core.JSONSchema.BaseSchema => ({
  ...z.toJSONSchema(schema, { io: 'input' }),
  $schema: undefined,
});

const json = (schema: object): object => ({ 'application/json': { schema } });

function parameters({ method, path, input }: Operation): object[] {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  if (method === 'post') {
    const schema = jsonSchema(idempotencyKeySchema);
    return [...inPath, { name: 'Idempotency-Key', in: 'header', required: true, schema }];
  }
  const { properties = {} } = jsonSchema(input);
  return [...inPath, ...Object.entries(properties).map(([name, schema]) => ({ name, in: 'query', schema }))];
}

function describe(operation: Operation): object {
  const { name, method, summary, input, output } = operation;
  return {
    operationId: name,
    summary,
    parameters: parameters(operation),
    requestBody: method === 'post' ? { required: true, content: json(jsonSchema(input)) } : undefined,
    responses: {
      200: { description: 'Done.', content: json(jsonSchema(output)) },
      default: { $ref: '#/components/responses/error' },
    },
  };
}

export function openApiDocument(operations: Operation[]): object {
  const paths: Record<string, object> = {};
  for (const each of operations) paths[each.path] = { ...paths[each.path], [each.method]: describe(each) };
  const statuses = Object.entries(ERROR_STATUS).map(([code, status]) => `${status} ${code}`);
  return {
    openapi: '3.1.0',
    info: { title: 'chatshop merchant API', version: '1', description: 'Amounts are in minor units.' },
    servers: [{ url: API_PATH }],
    security: [{ apiKey: [] }],
    paths,
    components: {
      securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } },
      responses: { error: { description: statuses.join(', '), content: json(jsonSchema(errorSchema)) } },
    },
  };
}

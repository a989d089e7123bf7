import * as z from 'zod';
import { oneLine } from './shared-fields';

export const changesSchema = z.strictObject({
  table: oneLine(400).describe(
    "As events name it, such as public.products, with its schema if the name is not unique. Other tables' events are ignored.",
  ),
  keyColumn: oneLine(128)
    .optional()
    .describe("A unique column, or _id for MongoDB. Defaults to the source's keyColumn, or id."),
  decimalScales: z
    .record(oneLine(128), z.int().min(0).max(38))
    .default({})
    .describe('Digits after the point, by column, for decimals that come as base64 with no schema.'),
  webhook: z.boolean().default(false).describe('Takes signed events at /catalog/webhook.'),
  generation: z
    .int()
    .positive()
    .default(1)
    .describe(
      'Raise it to forget every earlier event, wait a minute, then send a new snapshot. Do so after restoring the database, or changing table, keyColumn, or the mapped id or groupBy.',
    ),
});

export type ChangesConfig = z.output<typeof changesSchema>;

import { Cron } from 'croner';
import * as z from 'zod';
import { apiSourceSchema } from './api-source';
import { databaseSourceSchema } from './database-source';
import { feedSourceSchema } from './feed-source';
import { scrapeSourceSchema } from './scrape-source';

export const MAX_SYNONYM_GROUPS = 500;
export const MAX_SYNONYMS_IN_GROUP = 20;
export const MAX_SYNONYM_LENGTH = 80;

function isSchedule(schedule: string): boolean {
  if (schedule === 'manual') return true;
  try {
    return schedule.split(/\s+/).length === 5 && new Cron(schedule).nextRun() !== null;
  } catch {
    return false;
  }
}

/** The `catalog` part of a merchant's file. */
export const catalogConfigSchema = z.strictObject({
  source: z.discriminatedUnion('kind', [
    feedSourceSchema,
    apiSourceSchema,
    databaseSourceSchema,
    scrapeSourceSchema,
  ]),
  schedule: z
    .string()
    .trim()
    .refine(isSchedule, 'Use five cron fields, such as "0 * * * *" for every hour, or "manual"')
    .default('0 * * * *')
    .describe('Cron, in the merchant\'s time zone, or "manual". A pushed feed has no schedule.'),
  fullReadEveryHours: z
    .int()
    .min(1)
    .max(720)
    .default(24)
    .describe('How often a source that polls for changes is read in full, which finds deleted products.'),
  maxShrinkPercent: z
    .int()
    .min(0)
    .max(100)
    .default(50)
    .describe('A sync that would shrink the catalog by more than this waits for an operator.'),
  staleAfterHours: z
    .int()
    .min(1)
    .max(720)
    .default(6)
    .describe('Raises an alarm when no sync has succeeded this long after one was due.'),
  freshness: z
    .string()
    .trim()
    .min(1)
    .max(80)
    .default('updated regularly')
    .describe('Tells buyers how current the catalog is.'),
  synonyms: z
    .array(z.array(z.string().trim().min(1).max(MAX_SYNONYM_LENGTH)).min(2).max(MAX_SYNONYMS_IN_GROUP))
    .max(MAX_SYNONYM_GROUPS)
    .default([])
    .describe('Groups of words that mean the same, such as ["haldi", "turmeric"].'),
});

export type CatalogConfig = z.output<typeof catalogConfigSchema>;
export type SourceConfig = CatalogConfig['source'];

import * as z from 'zod';
import { mappingSettingsSchema } from './mapping';

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

export const feedSettingsSchema = z.strictObject({
  encoding: z
    .string()
    .refine(isEncoding, 'Use an encoding name, such as utf-8 or windows-1252')
    .optional()
    .describe('For a text file with no byte-order mark. UTF-8 unless an XML declaration names another.'),
  sheet: z.string().min(1).max(100).optional().describe('The sheet of a workbook to read, or "*" for all.'),
  storeView: z.string().min(1).max(100).optional().describe('The Magento store view whose values to use.'),
  ...mappingSettingsSchema.shape,
});

export type FeedSettings = z.output<typeof feedSettingsSchema>;

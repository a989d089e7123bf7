import * as z from 'zod';

export const oneLine = (max: number): z.ZodString =>
  z
    .string()
    .min(1)
    .max(max)
    .refine((text) => !/\p{Cc}/u.test(text), 'Remove the line break or control character');

export const url = z
  .url({ protocol: /^https?$/ })
  .max(2000)
  .refine((text) => !/^\w+:\/\/[^/?#]*@/.test(text), 'Keep the user name and password in the catalog secret');

export const host = z.union(
  [z.hostname().toLowerCase(), z.ipv6()],
  'Use a host name alone, such as files.example.com',
);

export const port = z.int().min(1).max(65_535).optional().describe("Defaults to the protocol's usual port.");

export const certificate = z
  .string()
  .startsWith('-----BEGIN CERTIFICATE-----')
  .max(10_000)
  .optional()
  .describe('In PEM form, for a server whose certificate is self-signed or from a private authority.');

export const region = z.string().regex(/^[a-z]{2,4}(-[a-z]+)+-\d$/, 'Use a region code, such as ap-south-1');

export const roleArn = z
  .string()
  .regex(/^arn:aws[a-z-]*:iam::\d{12}:role\/[\w+=,.@/-]{1,512}$/, "Use an IAM role's ARN")
  .optional()
  .describe("A role in the merchant's account. Without one, an access key is needed.");

export const text = (max: number): z.ZodString => z.string().trim().min(1).max(max);
export const minorUnits = z.int().nonnegative();
export const ratePercent = z.number().min(0).max(100).multipleOf(0.001);

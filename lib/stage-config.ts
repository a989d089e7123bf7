import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import * as z from 'zod';
import { region as regionSchema } from '../functions/merchants/config/shared-fields';
import { quotasSchema } from '../functions/merchants/merchant';
import { MERCHANT_KEY_PATTERN } from '../functions/merchants/merchant-key';
import { InputError } from '../functions/platform/errors';
import { changeStreamsSchema } from './change-stream-config';
import { vpcSchema } from './vpc-config';

/** With no hyphen, `chatshop-<stage>-<name>` cannot be another stage's name. */
const STAGE_NAME = /^(?!local$)[a-z][a-z0-9]{0,15}$/;
/** API Gateway allows 120 domain names in a region unless asked for more. */
const MAX_MERCHANT_HOSTNAMES = 100;
/** IAM allows 10,240 characters in all of a role's inline policies. */
const MAX_ROLE_ARN_CHARACTERS = 5000;

const RETENTION_DAYS = Object.values(RetentionDays).filter(
  (days): days is RetentionDays => typeof days === 'number' && days !== RetentionDays.INFINITE,
);

const origin = z
  .string()
  .refine(
    (text) => text.startsWith('https://') && !/[,*]/.test(text) && URL.parse(text)?.origin === text,
    'Use an HTTPS origin in lower case with no path, such as https://chatgpt.com',
  );
const hostname = z.hostname().toLowerCase();
const workerCount = z.int().min(2).max(1000).default(50);

const domainSchema = z.strictObject({
  hostname,
  certificateArn: z
    .string()
    .regex(/^arn:aws[a-z-]*:acm:[a-z0-9-]+:\d{12}:certificate\/[\w-]+$/, "Use an ACM certificate's ARN"),
});

const privateHostSchema = z.strictObject(
  {
    host: hostname,
    merchants: z.union(
      [z.literal('*'), z.array(z.string().regex(MERCHANT_KEY_PATTERN, 'Use a merchantKey')).min(1)],
      'Use a list of merchant keys, or "*" for every merchant',
    ),
  },
  'Say who may reach the host: {"host": "db.internal", "merchants": ["acme"]}, or "merchants": "*" for all',
);

const payuHostsSchema = z.strictObject({ accounts: origin, links: origin, commands: origin }).partial();

const fieldsSchema = z.strictObject({
  account: z
    .string()
    .regex(/^\d{12}$/, 'Use the 12 digits, in quotes')
    .optional(),
  region: regionSchema.default('ap-south-1'),
  retainData: z.boolean().default(true),
  alarmEmails: z.array(z.email()).max(10).default([]),
  email: z
    .strictObject({ from: z.email().toLowerCase(), createIdentity: z.boolean().default(true) })
    .optional(),
  logRetentionDays: z.literal(RETENTION_DAYS).default(RetentionDays.THREE_MONTHS),
  throttle: z
    .strictObject({
      requestsPerSecond: z.int().positive().default(500),
      burst: z.int().positive().default(1000),
    })
    .prefault({}),
  maxWorkers: z.strictObject({ orders: workerCount, catalog: workerCount }).prefault({}),
  quotas: quotasSchema.partial().default({}),
  allowedOrigins: z.array(origin).default(['https://chatgpt.com', 'https://claude.ai']),
  allowedPrivateHosts: z.array(privateHostSchema).default([]),
  payuEndpoints: z
    .strictObject({ sandbox: payuHostsSchema, production: payuHostsSchema })
    .partial()
    .default({}),
  domain: domainSchema.optional(),
  shopDomain: domainSchema.optional(),
  merchantDomains: z.array(domainSchema).max(MAX_MERCHANT_HOSTNAMES).default([]),
  vpc: vpcSchema.optional(),
  changeStreams: changeStreamsSchema,
  catalogRoleArns: z
    .array(
      z
        .string()
        .regex(
          /^arn:aws[a-z-]*:iam::(\d{12}|\*):role\/[\w+=,.@/-]+\*?$/,
          "Use a role's ARN. Its account may be *, and its name may end in *",
        ),
    )
    .refine(
      (arns) => JSON.stringify(arns).length <= MAX_ROLE_ARN_CHARACTERS,
      'Too many for one IAM policy. Use a pattern, such as arn:aws:iam::*:role/chatshop-catalog-*',
    )
    .default(['arn:aws:iam::*:role/chatshop-catalog-*']),
});

/** Every name that API Gateway serves. A name given in full wins over the wildcard. */
export function domainsOf({
  domain,
  shopDomain,
  merchantDomains,
}: z.output<typeof fieldsSchema>): z.output<typeof domainSchema>[] {
  const wildcard = shopDomain && { ...shopDomain, hostname: `*.${shopDomain.hostname}` };
  return [domain ?? [], merchantDomains, wildcard ?? []].flat();
}

const stageConfigSchema = fieldsSchema.superRefine((stage, context) => {
  const { region, shopDomain, allowedOrigins } = stage;
  const seen = new Set<string>();
  for (const { hostname, certificateArn } of domainsOf(stage)) {
    if (seen.has(hostname)) context.addIssue(`${hostname} is listed twice.`);
    if (certificateArn.split(':')[3] !== region) {
      context.addIssue(`The certificate for ${hostname} must be in the stage's region, ${region}.`);
    }
    seen.add(hostname);
  }
  const shop = shopDomain && allowedOrigins.find((origin) => origin.endsWith(`.${shopDomain.hostname}`));
  if (shop) context.addIssue(`${shop} is under shopDomain, so it cannot be in allowedOrigins.`);
});

/** A stage's JSON file, as written. */
export type StageFile = z.input<typeof stageConfigSchema>;
/** The same, checked and with its defaults filled in. */
export type Stage = z.output<typeof stageConfigSchema> & { name: string };

export function parseStage(name: string, file: unknown): Stage {
  if (!STAGE_NAME.test(name)) {
    throw new InputError(
      `${JSON.stringify(name)} cannot name a stage. Use up to 16 lower-case letters and digits, starting with a letter, and not "local".`,
    );
  }
  const result = stageConfigSchema.safeParse(file);
  if (result.success) return { ...result.data, name };
  throw new InputError(`The config of stage ${name} is not valid.\n${z.prettifyError(result.error)}`);
}

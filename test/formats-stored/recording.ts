// A recording is all that a stage stores after a little trade, with the facts that a test needs to go on trading.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { GetObjectCommand, ListObjectsV2Command, PutObjectCommand } from '@aws-sdk/client-s3';
import {
  CreateSecretCommand,
  GetSecretValueCommand,
  ListSecretsCommand,
  PutSecretValueCommand,
} from '@aws-sdk/client-secrets-manager';
import { PutCommand } from '@aws-sdk/lib-dynamodb';
import { syncNow } from '../../functions/ingestion/sync/operator';
import { claimHostname } from '../../functions/merchants/registry';
import { openSecretStore, secretName } from '../../functions/merchants/secrets';
import { readMerchant } from '../../functions/merchants/store';
import { openCatalogBucket } from '../../functions/platform/bucket';
import { openTable } from '../../functions/platform/table';
import { TABLES } from '../../functions/platform/topology';
import { serveFeed } from '../merchants/support';
import { createTestClock } from '../support/clock';
import { shopperAt } from '../support/shopper';
import { startTestStack } from '../support/stack';

export const RECORDINGS = join(import.meta.dirname, 'recorded');

const FEED = `Handle,Title,Type,Option1 Name,Option1 Value,Variant SKU,Variant Price,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy
tea,Assam tea,Drinks,Title,Default Title,TEA,200.00,,,deny
jam,Plum jam,Pantry,Size,Small,JAM-S,74.95,shopify,3,deny
jam,,,,Large,JAM-L,120.00,shopify,0,deny
`;

// JSON has no form of its own for DynamoDB's sets.
const withSets = (_, value) => (value instanceof Set ? { $set: [...value] } : value);
const fromSets = (_, value) => (value?.$set ? new Set(value.$set) : value);

/** A stack, and the merchant's feed server. The data folder is how the KMS stand-in's key gets in and out. */
async function startWorld({ recordedAt, kms } = {}) {
  const dataDir = mkdtempSync(join(tmpdir(), 'chatshop-stored-'));
  const keyFile = join(dataDir, 'kms.json');
  if (kms) writeFileSync(keyFile, JSON.stringify(kms));
  const stack = await startTestStack({ demo: false, dataDir, clock: createTestClock(recordedAt) });
  const site = await serveFeed(FEED, 'feed-token');
  async function stop() {
    await Promise.all([stack.stop(), site.stop()]);
    rmSync(dataDir, { recursive: true });
  }
  return { stack, site, stop, kms: JSON.parse(readFileSync(keyFile, 'utf8')) };
}

/** A second merchant, with what 1.0.0 did not have: invoices, a code, stock sales, a shipment, emails and a key. */
async function tradeWithInvoices(stack) {
  const file = {
    merchantKey: 'gst',
    gst: { gstin: '29AAAAA0000A1ZY', legalName: 'Shop', address: '1 Test Street' },
    tax: { defaultRatePercent: 5 },
    notifications: { buyerEmails: true },
  };
  await stack.addMerchant(file, { feed: FEED });
  const cli = (command) => stack.cli([...command.split(' '), '--merchant', 'gst']);
  await cli('discounts add ONCE --amount 990 --max-uses 5 --once-per-buyer');
  const shopper = await shopperAt(stack, 'gst');
  const items = [{ productId: 'jam', variantId: 'JAM-S', quantity: 2 }];
  const { invoiceNumber } = await shopper.paidOrder({ items, discountCode: 'ONCE', amount: 14000 });
  await cli(`orders ship ${invoiceNumber} --carrier Delhivery --tracking 123 --line 1:1`);
  await cli(`orders refund ${invoiceNumber} --line 1:1 --yes`);
  await stack.idle();
  const apiKey = (await stack.cli(['merchant', 'keys', 'add', 'gst', '--name', 'Packer'])).stdout.trim();
  return { invoiceNumber, apiKey };
}

async function trade({ stack, site }) {
  const invoiced = await tradeWithInvoices(stack);
  const merchant = await stack.addMerchant(
    { merchantKey: 'shop', hostname: 'shop.example', catalog: { source: site.source } },
    { catalogSecrets: { token: site.token } },
  );
  await claimHostname(openTable(stack.runtime, 'merchants'), 'shop', 'shop.example');
  await syncNow(stack.runtime, merchant);
  const shopper = await shopperAt(stack, 'shop');
  stack.endpoint.behave('shop', 503);
  const undelivered = await shopper.paidOrder();
  return { invoiced, undelivered, open: await shopper.order(), filledRef: await shopper.fillForm() };
}

async function dump({ runtime, scan }) {
  const stored = { tables: {}, secrets: {}, secretVersions: [], objects: {} };
  for (const table of Object.keys(TABLES)) stored.tables[table] = await scan(table);
  const secretStore = openSecretStore(runtime).client;
  for (const { Name } of (await secretStore.send(new ListSecretsCommand())).SecretList)
    stored.secrets[Name] = (
      await secretStore.send(new GetSecretValueCommand({ SecretId: Name }))
    ).SecretString;
  for (const merchantKey of ['shop', 'gst']) {
    const { secretVersions } = await readMerchant(openTable(runtime, 'merchants'), merchantKey);
    for (const [kind, { id, label }] of Object.entries(secretVersions)) {
      const SecretId = secretName(openSecretStore(runtime), kind, merchantKey);
      const { SecretString } = await secretStore.send(new GetSecretValueCommand({ SecretId, VersionId: id }));
      stored.secretVersions.push({ SecretId, SecretString, ClientRequestToken: id, VersionStages: [label] });
    }
  }
  const { client, name: Bucket } = openCatalogBucket(runtime);
  for (const { Key } of (await client.send(new ListObjectsV2Command({ Bucket }))).Contents) {
    const { Body } = await client.send(new GetObjectCommand({ Bucket, Key }));
    stored.objects[Key] = await Body.transformToString('base64');
  }
  return stored;
}

/** As JSON text, with placeholders for the two origins, whose ports differ in every run. */
export async function record() {
  const world = await startWorld();
  const { stack, site, kms } = world;
  try {
    const facts = await trade(world);
    return JSON.stringify({ recordedAt: stack.clock.now(), kms, facts, ...(await dump(stack)) }, withSets)
      .replaceAll(stack.url, '{stack}')
      .replaceAll(site.origin, '{feed}');
  } finally {
    await world.stop();
  }
}

/** A new stack that holds exactly what was recorded, with its clock set back to then. */
export async function restore(text) {
  const world = await startWorld(JSON.parse(text));
  const { runtime, url } = world.stack;
  const {
    facts,
    tables,
    secrets,
    secretVersions = [],
    objects,
  } = JSON.parse(text.replaceAll('{stack}', url).replaceAll('{feed}', world.site.origin), fromSets);
  for (const [table, items] of Object.entries(tables)) {
    const { client, name: TableName } = openTable(runtime, table);
    for (const Item of items) await client.send(new PutCommand({ TableName, Item }));
  }
  for (const [Name, SecretString] of Object.entries(secrets))
    await openSecretStore(runtime).client.send(new CreateSecretCommand({ Name, SecretString }));
  for (const version of secretVersions)
    await openSecretStore(runtime).client.send(new PutSecretValueCommand(version));
  const { client, name: Bucket } = openCatalogBucket(runtime);
  for (const [Key, base64] of Object.entries(objects))
    await client.send(new PutObjectCommand({ Bucket, Key, Body: Buffer.from(base64, 'base64') }));
  return { ...world, ...facts };
}

import { join } from 'node:path';
import type { DiscountTerms } from '../../functions/discounts/terms';
import { ROOT } from '../../lib/paths';
import type { LocalMerchantFile } from '../install-merchant';
import { PICTURES_PATH } from './pictures/serve';

export interface Shop {
  file: LocalMerchantFile;
  /** The path of its product file. */
  feed: string;
  /** A picture's file name. If it is set, the product file also uses picture names. */
  logo?: string;
  discounts?: DiscountTerms[];
}

const demoFile = (name: string): string => join(ROOT, 'local/demo', name);

const DEMO_OWNER = 'owner@demo.example';
const demoConsole = { users: [{ email: DEMO_OWNER, role: 'owner' as const }] };
const demoNotifications = { buyerEmails: true, merchantEmails: [DEMO_OWNER] };

const pushedFeed = {
  source: { kind: 'feed', channel: 'push' },
  freshness: 'loaded when the store started',
} as const;

export const DEMO_SHOPS: Shop[] = [
  {
    feed: demoFile('demo.csv'),
    logo: 'logo-brick-bean.svg',
    discounts: [
      { code: 'WELCOME10', percent: 10 },
      { code: 'TWICE', amount: 5000, maxUses: 2 },
    ],
    file: {
      merchantKey: 'demo',
      name: 'Demo Pantry',
      support: { email: 'help@pantry.example' },
      privacyPolicyUrl: 'https://pantry.example/privacy',
      catalog: {
        ...pushedFeed,
        synonyms: [
          ['turmeric', 'haldi', 'हल्दी'],
          ['cardamom', 'elaichi'],
          ['saffron', 'kesar'],
          ['chilli', 'mirch'],
          ['cashews', 'kaju'],
          ['pickle', 'achar'],
          ['rice', 'chawal'],
          ['honey', 'shahad'],
          ['filter blend', 'kaapi'],
        ],
      },
      orderRules: {
        substitutionPolicy: 'We never substitute. If something runs out, we refund it.',
        cancellationPolicy: 'Cancel free of charge until the order is packed.',
        refundPolicy: 'Report damaged or wrong items within 7 days for a full refund.',
      },
      fulfillment: {
        options: [
          {
            id: 'standard',
            label: 'Standard delivery',
            fee: 4900,
            freeAbove: 40000,
            deliveryDays: { min: 3, max: 5 },
          },
          {
            id: 'express',
            label: 'Express delivery',
            fee: 9900,
            deliveryDays: { min: 1, max: 1 },
            postalPrefixes: ['110', '400', '560'],
          },
        ],
      },
      console: demoConsole,
      notifications: demoNotifications,
      tax: { pricesIncludeTax: true, defaultRatePercent: 5 },
      // A made-up number, with a right check character.
      gst: {
        gstin: '29AAAAA0000A1ZY',
        legalName: 'Demo Pantry Private Limited',
        address: '1 Demo Street, Bengaluru, Karnataka 560001',
        invoicePrefix: 'DP',
        defaultHsn: '2106',
      },
    },
  },
  {
    feed: demoFile('demo2.csv'),
    logo: 'logo-indigo-drop.svg',
    file: {
      merchantKey: 'demo2',
      name: 'Demo Stationers',
      support: { email: 'help@stationers.example' },
      privacyPolicyUrl: 'https://stationers.example/privacy',
      catalog: pushedFeed,
      orderRules: {
        minimumOrder: 20000,
        maximumOrder: 2_000_000,
        cancellationPolicy: 'Cancel within 2 hours of paying.',
        refundPolicy: 'Return unused items within 14 days.',
      },
      fulfillment: {
        options: [{ id: 'courier', label: 'Courier', fee: 6000, deliveryDays: { min: 2, max: 6 } }],
      },
      tax: { pricesIncludeTax: false, defaultRatePercent: 18 },
    },
  },
];

/** Pictures are served by the stack itself, so their addresses are known only once it has a port. */
export function shopFileOn(url: string, { file, logo }: Shop): LocalMerchantFile {
  if (logo === undefined) return file;
  const imageBaseUrl = url + PICTURES_PATH;
  const catalog = { ...file.catalog, source: { ...pushedFeed.source, imageBaseUrl } };
  return { ...file, logoUrl: imageBaseUrl + logo, catalog };
}

/** The merchant behind `--feed`. The defaults give it tax-inclusive prices, free shipping and no order limits. */
export function ownShop(feed: string, currency: string): Shop {
  return {
    feed,
    file: {
      merchantKey: 'myshop',
      name: 'My Shop',
      currency,
      catalog: pushedFeed,
      console: demoConsole,
      notifications: demoNotifications,
    },
  };
}

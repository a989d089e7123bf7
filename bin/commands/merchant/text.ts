import type { DeploymentContext } from '../../../functions/admin/context';
import type { Change } from '../../../functions/admin/merchants/changes';
import type { MerchantUrls } from '../../../functions/admin/merchants/urls';
import { CONFIG_CACHE_MS } from '../../../functions/merchants/store';
import { SECOND } from '../../../functions/platform/clock';
import { setting } from '../../../functions/platform/runtime';
import { printable } from '../terminal';

export const TAKES_EFFECT = `within ${CONFIG_CACHE_MS / SECOND} seconds`;

/** For a confirmation, since CHATSHOP_STAGE can choose the stage unseen. */
export const nameOnStage = ({ runtime }: DeploymentContext, merchantKey: string): string =>
  `${merchantKey} (stage ${setting(runtime, 'STAGE')})`;

export const settingText = (value: unknown): string => printable(JSON.stringify(value) ?? '(not set)', 100);

export const changeLine = ({ path, from, to }: Change): string =>
  `  ${printable(path)}: ${settingText(from)} → ${settingText(to)}`;

export function urlLines({
  connectorUrl,
  payuWebhookUrl,
  catalogWebhookUrl,
  storeWebhookUrl,
}: MerchantUrls): string[] {
  return [
    `Connector URL: ${connectorUrl}`,
    `PayU webhook URL: ${payuWebhookUrl}`,
    "  (enter it in PayU's dashboard under Developers, Webhooks, for successful, failed and refund events)",
    ...(catalogWebhookUrl ? [`Catalog webhook URL, for change events: ${catalogWebhookUrl}`] : []),
    ...(storeWebhookUrl ? [`Store webhook URL, for order updates: ${storeWebhookUrl}`] : []),
  ];
}

export function webhookSecretLines(secret: string | undefined): string[] {
  if (!secret) return [];
  return ['', 'Order webhook secret. Give it to the merchant now, as it is not shown again:', `  ${secret}`];
}

export function printWait(seconds: number): void {
  console.error(`Waiting ${seconds} seconds, until no checkout can still be under way…`);
}

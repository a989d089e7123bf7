import type { Resource, TextResourceContents } from '@modelcontextprotocol/sdk/types.js';
import { type StoreInfo, storeInfo } from './store-info';
import type { ToolContext } from './tool';
import { WIDGET_RESOURCES, widgetMeta } from './widget-resource';

const JSON_TYPE = 'application/json';

const MERCHANT_RESOURCES: { uri: string; name: string; part: keyof StoreInfo }[] = [
  {
    uri: 'merchant://capabilities',
    name: 'Payment methods, currency and order limits',
    part: 'capabilities',
  },
  { uri: 'merchant://fulfillment/options', name: 'Delivery options', part: 'fulfillment' },
  { uri: 'merchant://order/rules', name: 'Order limits and policies', part: 'orderRules' },
];

export interface ResourceContext extends Pick<ToolContext, 'merchant' | 'catalogReader' | 'publicUrl'> {
  widgetHtml(): string;
}

async function metaFor({
  merchant,
  catalogReader,
  publicUrl,
}: ResourceContext): Promise<Record<string, unknown>> {
  const imageOrigins = (await catalogReader.summary(merchant.merchantKey))?.imageOrigins ?? [];
  return widgetMeta(merchant, { publicUrl, imageOrigins });
}

export async function listResources(context: ResourceContext): Promise<Resource[]> {
  const _meta = await metaFor(context);
  return [
    ...WIDGET_RESOURCES.map((widget) => ({ ...widget, _meta })),
    ...MERCHANT_RESOURCES.map(({ uri, name }) => ({ uri, name, mimeType: JSON_TYPE })),
  ];
}

export async function readResource(
  context: ResourceContext,
  uri: string,
): Promise<TextResourceContents | undefined> {
  const widget = WIDGET_RESOURCES.find((resource) => resource.uri === uri);
  if (widget)
    return { uri, mimeType: widget.mimeType, text: context.widgetHtml(), _meta: await metaFor(context) };
  const part = MERCHANT_RESOURCES.find((resource) => resource.uri === uri)?.part;
  return part && { uri, mimeType: JSON_TYPE, text: JSON.stringify(storeInfo(context.merchant)[part]) };
}

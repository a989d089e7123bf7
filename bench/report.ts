import type { Distribution } from './harness/statistics';
import type { Details } from './measure';
import type { Timing } from './measures/latency';

const CEILINGS = {
  coldStartVsFloor: 1.15,
  coldSearchVsFloor: 1.6,
  warmSearchVsFloor: 1.3,
  searchGrowth10x: 2,
  checkoutAwsRoundTrips: 7,
  shopifyIngestVsParse: 2.2,
  ingestPeakMb: 400,
  unchangedSyncWrites: 0,
  loadErrors: 0,
  hotItemErrors: 0,
};

type Key = keyof typeof CEILINGS;

export const rounded = (value: number): number =>
  value >= 1000 ? Math.round(value) : Number(value.toPrecision(3));
const ratio = (a: Distribution, b: Distribution): number => a.median / b.median;

export function headlinesOf(details: Details): Record<Key, number> {
  const { coldStartMs, coldSearchMs, warmSearch, purchase, reading, sync, load, hotItem } = details;
  return {
    coldStartVsFloor: ratio(coldStartMs.chatshop, coldStartMs.floor),
    coldSearchVsFloor: ratio(coldSearchMs.chatshop, coldSearchMs.floor),
    warmSearchVsFloor: ratio(warmSearch.chatshop.totalMs, warmSearch.floor.totalMs),
    searchGrowth10x: ratio(warmSearch.chatshopLarge.totalMs, warmSearch.chatshop.totalMs),
    checkoutAwsRoundTrips: purchase.awsRoundTrips.median,
    shopifyIngestVsParse: reading.ratio.median,
    ingestPeakMb: Math.max(sync.first.peakMb, sync.unchanged.peakMb),
    unchangedSyncWrites: sync.unchanged.productWrites,
    loadErrors: load.errors,
    hotItemErrors: hotItem.oversold + hotItem.unsold + hotItem.failedCalls,
  };
}

function row(label: string, ...cells: (string | number)[]): string {
  const texts = cells.map((cell) => String(typeof cell === 'number' ? rounded(cell) : cell).padStart(14));
  return label.padEnd(44) + texts.join('');
}

function distributionRow(
  label: string,
  { median, p25, p75, p99, samples }: Distribution,
  ownMs: number | '' = '',
): string {
  return row(label, median, `${rounded(p25)}–${rounded(p75)}`, samples >= 100 ? p99 : '', ownMs, samples);
}

const distributionRows = (title: string, distributions: Record<string, Distribution>): string[] =>
  Object.entries(distributions).map(([name, distribution]) =>
    distributionRow(`${title}: ${name}`, distribution),
  );

const timingRows = (title: string, timings: Record<string, Timing>): string[] =>
  Object.entries(timings).map(([name, { totalMs, ownMs }]) =>
    distributionRow(`${title}: ${name}`, totalMs, ownMs.median),
  );

const listed = (figures: object): string =>
  Object.entries(figures)
    .map(([name, value]) => `${name} ${rounded(value as number)}`)
    .join(', ');

export function reportText(details: Details): string {
  const { coldStartMs, coldSearchMs, warmSearch, purchase, reading, sync, load, hotItem } = details;
  const verdicts = Object.entries(headlinesOf(details)).map(([key, value]) => {
    const ceiling = CEILINGS[key as Key];
    return row(key, value, ceiling, value <= ceiling ? 'holds' : 'MISSED');
  });
  return [
    row('', 'measured', 'at most'),
    ...verdicts,
    '',
    row('Milliseconds', 'median', 'quartiles', 'p99', 'own time', 'samples'),
    ...distributionRows('Cold start', coldStartMs),
    ...distributionRows('Cold search', coldSearchMs),
    ...timingRows('Warm search', warmSearch),
    ...timingRows('Purchase', purchase.steps),
    distributionRow('Whole checkout under load', load.checkoutMs),
    ...distributionRows('Shopify CSV', reading),
    '',
    `First sync: ${listed(sync.first)}`,
    `Unchanged sync: ${listed(sync.unchanged)}`,
    `PayU calls in createPaymentLink: ${purchase.payuCalls.median}`,
    `Peak MB of the MCP process over 1,000 merchants: ${listed(load.mcpPeakMb)}`,
    `Tokens that the model reads in a purchase: ${listed(purchase.tokens)}`,
    `AWS use per checkout: ${listed(purchase.cost.perCheckout)}`,
    `AWS cost per 1,000 checkouts: $${rounded(purchase.cost.dollarsPer1000)}`,
    ...(load.firstError ? [`The first load error: ${load.firstError}`] : []),
    ...(hotItem.firstError ? [`The first hot-item error: ${hotItem.firstError}`] : []),
  ].join('\n');
}

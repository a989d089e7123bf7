import type { Distribution } from './harness/statistics';
import type { Details } from './measure';
import type { Timing } from './measures/latency';

const CEILINGS = {
  coldStartVsFloor: 1.3,
  warmSearchVsFloor: 1.5,
  warmSearchVsPlain: 0.02,
  searchGrowth10x: 4,
  checkoutAwsRoundTrips: 6,
  ingestVsParse: 3,
  ingestPeakMb: 512,
  unchangedSyncWrites: 0,
  loadErrors: 0,
};

/** The last two are stricter variants of `warmSearchVsPlain` and `ingestVsParse`, and have no ceiling. */
type Headlines = Record<keyof typeof CEILINGS | 'warmSearchVsPlainSharded' | 'shopifyIngestVsParse', number>;

export const rounded = (value: number): number =>
  value >= 1000 ? Math.round(value) : Number(value.toPrecision(3));
const ratio = (a: Distribution, b: Distribution): number => a.median / b.median;

export function headlinesOf({ coldStartMs, warmSearch, purchase, reading, sync, load }: Details): Headlines {
  return {
    coldStartVsFloor: ratio(coldStartMs.chatshop, coldStartMs.floor),
    warmSearchVsFloor: ratio(warmSearch.chatshop.totalMs, warmSearch.floor.totalMs),
    warmSearchVsPlain: ratio(warmSearch.chatshop.totalMs, warmSearch.plain.totalMs),
    searchGrowth10x: ratio(warmSearch.chatshopLarge.totalMs, warmSearch.chatshop.totalMs),
    checkoutAwsRoundTrips: purchase.awsRoundTrips.median,
    ingestVsParse: reading.plain.ratio.median,
    ingestPeakMb: Math.max(sync.first.peakMb, sync.unchanged.peakMb),
    unchangedSyncWrites: sync.unchanged.productWrites,
    loadErrors: load.errors,
    warmSearchVsPlainSharded: ratio(warmSearch.chatshop.totalMs, warmSearch.plainSharded.totalMs),
    shopifyIngestVsParse: reading.shopify.ratio.median,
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
  const { coldStartMs, firstSearch, warmSearch, purchase, reading, sync, load } = details;
  const verdicts = Object.entries(headlinesOf(details)).map(([key, value]) => {
    const ceiling = (CEILINGS as Partial<Record<string, number>>)[key];
    return ceiling === undefined
      ? row(key, value)
      : row(key, value, ceiling, value <= ceiling ? 'holds' : 'MISSED');
  });
  return [
    row('', 'measured', 'at most'),
    ...verdicts,
    '',
    row('Milliseconds', 'median', 'quartiles', 'p99', 'own time', 'samples'),
    ...distributionRows('Cold start', coldStartMs),
    ...timingRows('First search', firstSearch),
    ...timingRows('Warm search', warmSearch),
    ...timingRows('Purchase', purchase.steps),
    distributionRow('Whole checkout under load', load.checkoutMs),
    ...distributionRows('Plain CSV', reading.plain),
    ...distributionRows('Shopify CSV', reading.shopify),
    '',
    `First sync: ${listed(sync.first)}`,
    `Unchanged sync: ${listed(sync.unchanged)}`,
    `PayU calls in createPaymentLink: ${purchase.payuCalls.median}`,
    `Peak MB of the MCP process over 1,000 merchants: ${listed(load.mcpPeakMb)}`,
    `Tokens that the model reads in a purchase: ${listed(purchase.tokens)}`,
    `AWS use per checkout: ${listed(purchase.cost.perCheckout)}`,
    `AWS cost per 1,000 checkouts: $${rounded(purchase.cost.dollarsPer1000)}`,
    ...(load.firstError ? [`The first load error: ${load.firstError}`] : []),
  ].join('\n');
}

import { sum } from '../platform/collections';

/** Rates have three decimals, and half of one, as CGST is, has four. */
const PERCENT_SCALE = 10_000;

/** `amount × part / whole`, rounded half up, and exact for any amount. */
export function fractionOf(amount: number, part: number, whole: number): number {
  return Number((2n * BigInt(amount) * BigInt(part) + BigInt(whole)) / (2n * BigInt(whole)));
}

/** `includedPercent` is the tax that `amount` already holds, which the percentage is not taken of. */
export function percentOf(amount: number, percent: number, includedPercent = 0): number {
  const scaled = (value: number): number => Math.round(value * PERCENT_SCALE);
  return fractionOf(amount, scaled(percent), scaled(100 + includedPercent));
}

/** Splits by largest remainder, so the shares add up exactly. Ties go to the earlier share. */
export function splitByWeight(amount: number, weights: number[]): number[] {
  if (amount === 0) return weights.map(() => 0);
  const whole = BigInt(sum(weights));
  const shares = weights.map((weight) => {
    const exact = BigInt(amount) * BigInt(weight);
    return { value: Number(exact / whole), remainder: exact % whole };
  });
  const left = amount - sum(shares.map(({ value }) => value));
  for (const share of shares.toSorted((a, b) => Number(b.remainder - a.remainder)).slice(0, left))
    share.value++;
  return shares.map(({ value }) => value);
}

import { INDIAN_STATES } from '../../functions/platform/indian-states';

/** By state, its PIN prefixes as `[only]` or `[first, last]`. The build puts the result in place of this file. */
export const PINS_BY_STATE: Record<string, number[][]> = Object.fromEntries(
  INDIAN_STATES.map(({ name, pinRanges }) => [name, pinRanges.map((range) => [...new Set(range)])]),
);

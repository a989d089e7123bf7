import { INDIAN_STATES } from '../platform/indian-states';

/** By state, its PIN prefixes as `[only]` or `[first, last]`. The widget's build inlines the result. */
export const PINS_BY_STATE: Record<string, number[][]> = Object.fromEntries(
  INDIAN_STATES.map(({ name, pinRanges }) => [name, pinRanges.map((range) => [...new Set(range)])]),
);

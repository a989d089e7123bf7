import { mapValues } from '../../functions/platform/collections';

export interface Distribution {
  median: number;
  /** The quartiles. */
  p25: number;
  p75: number;
  /** The largest, when there are fewer than 100 samples. */
  p99: number;
  samples: number;
}

export function distributionOf(values: number[]): Distribution {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? NaN;
  return { median: at(0.5), p25: at(0.25), p75: at(0.75), p99: at(0.99), samples: sorted.length };
}

/**
 * Runs each program once per round, so that a slowdown of the machine affects all equally.
 * The first program changes each round.
 */
export async function interleave<Name extends string, Sample>(
  rounds: number,
  turns: Record<Name, (round: number) => Promise<Sample>>,
): Promise<Record<Name, Sample[]>> {
  const names = Object.keys(turns) as Name[];
  const samples = mapValues(turns, (): Sample[] => []);
  for (let round = 0; round < rounds; round++) {
    const first = round % names.length;
    for (const name of [...names.slice(first), ...names.slice(0, first)]) {
      samples[name].push(await turns[name](round));
    }
  }
  return samples;
}

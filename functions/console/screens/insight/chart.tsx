import type { VNode } from 'preact';
import { sum } from '../../../platform/collections';
import { formatDay, formatShortDay } from '../../format';

const HEIGHT = 100;
const BAR_SHARE = 0.7;

interface ChartProps {
  label: string;
  points: { day: string; value: number }[];
  format: (value: number) => string;
}

/** A total, over one bar a day. */
export function Chart({ label, points, format }: ChartProps): VNode {
  const values = points.map(({ value }) => value);
  const most = Math.max(...values);
  const best = points.findLast(({ value }) => value === most);
  const peak = best && most > 0 ? `Best: ${format(most)} on ${formatShortDay(best.day)}` : 'None yet';
  return (
    <div class="stat">
      <small>{label}</small>
      <b>{format(sum(values))}</b>
      <svg
        class="chart"
        role="img"
        aria-label={`${label} by day`}
        viewBox={`0 0 ${points.length} ${HEIGHT}`}
        preserveAspectRatio="none"
      >
        {points.map(({ day, value }, at) => {
          const height = value > 0 ? Math.max((value / most) * HEIGHT, 6) : 2;
          return (
            <rect
              class={value > 0 ? undefined : 'none'}
              x={at + (1 - BAR_SHARE) / 2}
              y={HEIGHT - height}
              width={BAR_SHARE}
              height={height}
            >
              <title>{`${formatDay(day)}: ${format(value)}`}</title>
            </rect>
          );
        })}
      </svg>
      <small>{peak}</small>
    </div>
  );
}

import type { VNode } from 'preact';
import type { Merchant } from '../merchants/merchant';

export function localTime(time: number | string, { timeZone }: Merchant): VNode {
  const date = new Date(time);
  const text = date.toLocaleString('en-IN', {
    timeZone,
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    timeZoneName: 'short',
  });
  return <time dateTime={date.toISOString()}>{text}</time>;
}

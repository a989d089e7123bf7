import type { VNode } from 'preact';

const RING = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18';
const PATHS = {
  alert: `${RING}m0 5v5m0 3v.1`,
  back: 'm14.5 6-6 6 6 6',
  bag: 'M6 8h12l1 12H5zm3 3V7a3 3 0 0 1 6 0v4',
  bin: 'M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13',
  box: 'm12 3 8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9M8 5.2l8 4.6',
  check: 'm5 12.5 4.5 4.5L19 7.5',
  clock: `${RING}m0 4v5l3 2`,
  close: 'm7 7 10 10m0-10L7 17',
  lock: 'M6 11h12v9H6zm2.5 0V8a3.5 3.5 0 0 1 7 0v3',
  minus: 'M6 12h12',
  next: 'm9.5 6 6 6-6 6',
  plus: 'M6 12h12m-6-6v12',
  search: 'M11 4.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13M20 20l-4.3-4.3',
  shrink: 'M19 10h-5V5M5 14h5v5m4-9 5-5m-9 9-5 5',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

import type { Stage } from './stage-config';

/** Every fixed name carries the stage, so that stages can share an account. */
export function stageName({ name }: Stage, suffix?: string): string {
  return suffix ? `chatshop-${name}-${suffix}` : `chatshop-${name}`;
}

export function secretPrefix({ name }: Stage): string {
  return `chatshop/${name}`;
}

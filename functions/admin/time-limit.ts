import { SECOND } from '../platform/clock';
import { InputError } from '../platform/errors';
import type { DeploymentContext } from './context';

/** Enough for one more batch of calls, and to build the reply. */
const RESERVE_MS = 3 * SECOND;

type Timed = Pick<DeploymentContext, 'clock' | 'deadline'>;

/** Never true for a command, which has no deadline. */
export const isTimeShort = ({ clock, deadline }: Timed): boolean => clock.now() + RESERVE_MS > deadline;

/** For work that grows with the shop. Running on would end in the gateway's bare error. */
export function requireTime(
  context: Timed,
  message = 'Those days have too many orders for one file. Choose fewer days.',
): void {
  if (isTimeShort(context)) throw new InputError(message);
}

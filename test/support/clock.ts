import { type Clock, systemClock } from '../../functions/platform/clock';

export interface TestClock extends Clock {
  advance(ms: number): void;
}

/** Runs with real time, from now or from `start`, and can jump ahead. Only jumps count towards a timeout. */
export function createTestClock(start = Date.now()): TestClock {
  let offset = start - Date.now();
  const timeouts = new Map<AbortController, number>();
  return {
    now: () => Date.now() + offset,
    sleep: systemClock.sleep,
    timeout(ms) {
      const controller = new AbortController();
      timeouts.set(controller, offset + ms);
      return controller.signal;
    },
    advance(ms) {
      offset += ms;
      for (const [controller, dueAt] of timeouts) {
        if (dueAt > offset) continue;
        timeouts.delete(controller);
        controller.abort(new DOMException('The test clock passed the timeout.', 'TimeoutError'));
      }
    },
  };
}

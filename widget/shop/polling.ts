import { isUnsettled, type OrderCheck } from './order';

const QUICK_MS = 4000;
/** For a widget that did not send the buyer to pay. A chat can hold several, and they share one quota. */
const RELAXED_MS = 12_000;
const SLOWEST_MS = 30_000;
const SLOWING = 1.12;
/** A little over half an hour, which is a link's usual life. */
const MAX_CHECKS = 80;
/** A settled order can still be refunded or paid late. It is checked at doubling intervals, for an hour. */
const SETTLED_MS = 60_000;
const MAX_SETTLED_CHECKS = 6;
export const RETURN_EVENTS = ['visibilitychange', 'focus', 'pageshow', 'online'];

interface Watch {
  check(): Promise<OrderCheck>;
  /** `resting`: the checks have run out, until the buyer comes back or asks. */
  onChecked(outcome: OrderCheck & { resting: boolean }): void;
  eager: boolean;
}

/** Checks now, then ever less often, and afresh when the buyer returns from a UPI app. Returns how to stop. */
export function watchOrder({ check, onChecked, eager }: Watch): () => void {
  let timer: number | undefined;
  let checks = 0;
  let settledChecks = 0;
  /** Infinity while a check is in flight, and for an unknown order. */
  let notBefore = 0;
  let stopped = false;

  async function poll(): Promise<void> {
    if (document.hidden && checks > 0) return;
    notBefore = Infinity;
    const { order, failure } = await check();
    if (stopped) return;
    const resting = ++checks >= MAX_CHECKS;
    onChecked({ order, failure, resting });
    if (failure?.errorCode === 'INVOICE_NOT_FOUND') return;
    const leastMs = Math.max(QUICK_MS, (failure?.retryAfterSeconds ?? 0) * 1000);
    notBefore = Date.now() + leastMs;
    const usualMs = Math.min((eager ? QUICK_MS : RELAXED_MS) * SLOWING ** (checks - 1), SLOWEST_MS);
    if (order && !isUnsettled(order)) {
      if (settledChecks < MAX_SETTLED_CHECKS) pollIn(SETTLED_MS * 2 ** settledChecks++);
    } else if (!resting) pollIn(Math.max(usualMs, leastMs));
  }

  function pollIn(delayMs: number): void {
    clearTimeout(timer);
    timer = window.setTimeout(() => void poll(), delayMs);
  }

  function onReturn(): void {
    if (document.hidden || notBefore === Infinity) return;
    checks = 0;
    pollIn(notBefore - Date.now());
  }

  for (const type of RETURN_EVENTS) addEventListener(type, onReturn);
  void poll();
  return () => {
    stopped = true;
    clearTimeout(timer);
    for (const type of RETURN_EVENTS) removeEventListener(type, onReturn);
  };
}

import { watchOrder } from '../../widget/shop/polling';

const { jest } = import.meta;
const MINUTE = 60_000;
const PENDING = { order: { status: 'pending' } };

let page: EventTarget;
let stop: () => void;

beforeEach(() => {
  jest.useFakeTimers({ now: 0 });
  page = new EventTarget();
  Object.assign(globalThis, {
    window: globalThis,
    document: { hidden: false },
    addEventListener: page.addEventListener.bind(page),
    removeEventListener: page.removeEventListener.bind(page),
  });
});
afterEach(() => {
  stop();
  jest.useRealTimers();
});

/** Returns the times of the checks, as they are made. */
function watch(answer: object) {
  const times: number[] = [];
  const check = async () => (times.push(Date.now()), answer);
  stop = watchOrder({ check, onChecked: () => undefined, eager: true });
  return times;
}

test('slows down, outlasts a 30-minute link, ends, and starts again when the buyer returns', async () => {
  const times = watch(PENDING);
  await jest.advanceTimersByTimeAsync(180 * MINUTE);
  expect(times.filter((time) => time < MINUTE).length).toBeLessThanOrEqual(10);
  expect(times.at(-1)).toBeGreaterThan(30 * MINUTE);
  expect(times.at(-1)).toBeLessThan(40 * MINUTE);

  page.dispatchEvent(new Event('visibilitychange'));
  await jest.advanceTimersByTimeAsync(1);
  expect(times.at(-1)).toBe(180 * MINUTE);
});

test.each([
  ['however often the buyer returns', PENDING, 15],
  ['when told to wait', { failure: { errorCode: 'RATE_LIMITED', retryAfterSeconds: 45 } }, 2],
  ['for an unknown order', { failure: { errorCode: 'INVOICE_NOT_FOUND' } }, 1],
])('holds back %s', async (_, answer, checksInAMinute) => {
  const times = watch(answer);
  for (let second = 1; second < 60; second++) {
    await jest.advanceTimersByTimeAsync(1000);
    page.dispatchEvent(new Event('focus'));
  }
  expect(times).toHaveLength(checksInAMinute);
});

test('checks a settled order ever more rarely for an hour, in case of a refund or a late payment', async () => {
  const times = watch({ order: { status: 'cancelled' } });
  await jest.advanceTimersByTimeAsync(180 * MINUTE);
  expect(times.map((time) => time / MINUTE)).toEqual([0, 1, 3, 7, 15, 31, 63]);
});

test('pauses while the page is hidden', async () => {
  const times = watch(PENDING);
  Object.assign(document, { hidden: true });
  await jest.advanceTimersByTimeAsync(10 * MINUTE);
  expect(times).toEqual([0]);
});

import { execFile } from 'node:child_process';
import { join } from 'node:path';

function simulate(...args) {
  const command = ['--import', 'tsx', join(import.meta.dirname, 'simulate.ts'), '--jobs', '1', ...args];
  return new Promise((resolve) => {
    execFile(process.execPath, command, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, output: stdout + stderr }),
    );
  });
}

test('under faults at every outside call, no payment is lost or taken twice', async () => {
  expect(await simulate('--seeds', '50')).toEqual({
    code: 0,
    output: expect.stringContaining('50 seeds, 0 with a violation'),
  });
}, 240_000);

test('a seed plays out the same way every time', async () => {
  const [first, second] = [await simulate('--seeds', '4'), await simulate('--seeds', '4')];
  expect(first).toEqual({ code: 0, output: second.output });
});

test.each([
  ['amount-check', 'paid with no capture of the right amount'],
  ['idempotency-claim', 'replayed key'],
  ['sweeper', 'captures and 0 are recorded'],
  ['cancel-before-replace', 'two payable links'],
  ['cancel-before-new-address', 'replaced address'],
  ['paid-once-guard', 'raised as a second payment'],
  ['last-serial-repair', 'gap or repeat'],
  ['paid-buyers-only-rule', 'who has not paid was mailed'],
  ['email-retry', 'got no receipt'],
  ['hold', 'found its units gone'],
  ['room-check', 'held more units than there were'],
])('without the %s, the simulation fails', async (safeguard, violation) => {
  expect(await simulate('--seeds', '100', '--without', safeguard, '--until', violation)).toEqual({
    code: 1,
    output: expect.stringContaining(violation),
  });
});

// Every fourth seed has a store.
test.each([
  ['store-lookup', 'in the store twice'],
  ['store-attention', 'neither in the store nor flagged'],
])(
  'without the %s, the seeds with a store fail',
  async (safeguard, violation) => {
    const seeds = ['--from', '4', '--step', '4', '--seeds', '60'];
    expect(await simulate(...seeds, '--without', safeguard, '--until', violation)).toEqual({
      code: 1,
      output: expect.stringContaining(violation),
    });
  },
  240_000,
);

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { merchantFile, PAYU, scratchFolder } from '../merchants/support';
import { BUYER, FEED, shopperAt } from '../support/shopper';
import { startTestStack } from '../support/stack';
import { doorImports, reaches } from './call-graph';
import { runCounted, writesIn } from './support';

/** What stores or sends something, or decrypts a buyer's details. */
const EFFECTS =
  /^((Put|Update|Delete|BatchWrite|Create|Copy|Send)\w*Command|Upload|createPresignedPost|read(Many)?BuyerDetails|openDocument)$/;

/** These only bring records into line with PayU or with each other, whoever asks. */
const UPKEEP = ['settleOrder', 'openLists'];

const NEEDS_NO_ENTRY = {
  createDeploymentContext: 'It only opens clients.',
  finishAdd: 'It ends what applyAdd has entered.',
  finishUpdate: 'It ends what applyUpdate has entered.',
  sendSignInCode: 'Nobody is signed in yet, and signing in is entered.',
  signUploadForm: 'An uploaded file changes nothing until it is published, which is entered.',
  insertItem: 'The API notes a request, so that it can recognise a repeat.',
  endSession: 'Signing out changes nothing of the shop.',
  endSessionsOf: 'Signing out changes nothing of the shop.',
};

test('whatever the CLI, the console or the API calls to change something or see a buyer writes an audit entry', () => {
  const effectful = doorImports(['bin/commands', 'functions/console', 'functions/api']).filter((each) =>
    reaches(each, EFFECTS, UPKEEP),
  );
  const unaudited = effectful.filter((each) => !reaches(each, /^audit$/)).map(({ name }) => name);
  expect(effectful.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['applyOrderRefund', 'showOrder']),
  );
  expect(unaudited.filter((name) => !(name in NEEDS_NO_ENTRY))).toEqual([]);
});

test('each command enters who did what, before it acts, with no secret or detail', async () => {
  const stack = await startTestStack({ demo: false });
  const folder = scratchFolder();
  const run = (command) => runCounted(stack, command.split(' '), { cwd: folder.path, env: PAYU });
  const trail = async (flags = '--limit 100') =>
    JSON.parse((await run(`audit --merchant acme --json ${flags}`)).stdout);
  try {
    folder.write('feed.csv', FEED);
    folder.write('acme.json', merchantFile('acme'));
    folder.write('renamed.json', merchantFile('acme', { name: 'Renamed' }));
    await run('merchant add acme.json --feed feed.csv');
    const { invoiceNumber: id } = await (await shopperAt(stack, 'acme')).paidOrder();
    const steps = [
      ['merchant apply renamed.json', 'merchant.update name'],
      ['merchant rotate acme --payu --webhook', 'merchant.rotate payu, webhook'],
      ['merchant keys add acme --name Till', 'api_key.create Till'],
      ['merchant keys revoke acme Till', 'api_key.revoke Till'],
      ['merchant check acme', 'merchant.check'],
      ['catalog sync --merchant acme --accept-shrink', 'catalog.sync accepting any shrink'],
      ['catalog recount jam --merchant acme', 'catalog.recount jam'],
      ['discounts add TEN --percent 10 --merchant acme', 'discount.add TEN'],
      ['discounts end TEN --merchant acme', 'discount.end TEN'],
      ['orders list --merchant acme'],
      [`orders show ${id} --merchant acme`],
      [`orders show ${id} --buyer --merchant acme`, `order.view_buyer ${id}`],
      [
        `orders export --merchant acme --output ${join(folder.path, 'out.csv')}`,
        'order.export 1 order',
        'order.mark_collected 1 order',
      ],
      [`orders ship ${id} --carrier Delhivery --merchant acme`, `order.ship ${id}`],
      [`orders refund ${id} --amount 5000 --reason Buyer --yes --merchant acme`, `order.refund ${id}, ₹50`],
      [`orders erase ${id} --yes --merchant acme`, `order.erase ${id}`],
      [
        'reports sales --since 2026-01-01 --until 2026-01-31 --merchant acme',
        'report.sales 2026-01-01 to 2026-01-31',
      ],
      ['merchant suspend acme', 'merchant.suspend'],
      ['merchant resume acme', 'merchant.resume'],
    ];
    for (const [command, ...entries] of steps) {
      const { code, stderr, calls } = await run(command);
      // New secrets are stored aside first, and a refund first asks PayU how the order stands.
      const [first] = /rotate|refund/.test(command) ? [] : writesIn(calls);
      expect([command, code && stderr, first?.parameters.Item?.pk.S]).toEqual([
        command,
        0,
        first && 'acme#audit',
      ]);
      expect(writesIn(calls).length > 0).toBe(entries.length > 0);
    }

    const { entries } = await trail();
    expect(entries.map(({ action, subject }) => [action, subject].join(' ').trim()).reverse()).toEqual([
      'merchant.add',
      'catalog.push',
      ...steps.flatMap(([, ...expected]) => expected),
    ]);
    expect(entries[0]).toEqual({
      at: expect.stringMatching(/Z$/),
      actor: { kind: 'cli', name: expect.any(String) },
      action: 'merchant.resume',
    });
    const stored = JSON.stringify((await stack.scan('admin')).filter(({ pk }) => pk === 'acme#audit'));
    for (const secret of [...Object.values(PAYU), 'whsec_', 'csk_', BUYER.email, BUYER.lastName])
      expect(stored).not.toContain(secret);

    const page = await trail('--limit 12');
    expect([page.entries, await trail(`--limit 12 --cursor ${page.nextCursor}`)]).toEqual([
      entries.slice(0, 12),
      { entries: entries.slice(12) },
    ]);
    expect((await run('audit --merchant acme --cursor 7')).stderr).toMatch(/cursor is not one/);
  } finally {
    await stack.stop();
    rmSync(folder.path, { recursive: true });
  }
});

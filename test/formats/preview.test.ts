import { runCli } from '../support/cli';
import { saved } from './feeds';

const preview = (content, ...flags) => runCli(['catalog', 'preview', saved(content), ...flags]);

test('--json gives the products as sold, and each skipped row with its reason', async () => {
  const csv = 'id;Ware;price;sale price;sale ends\na;Jam;1.299;999;01/02/2027\na;Again;2;;\nb;Free;0;;\n';
  const flags =
    '--currency eur --json --decimal-separator , --date-order dmy --at 2027-01-20 --time-zone Europe/Berlin';
  const { code, stdout } = await preview(csv, ...flags.split(' '), '--mapping', saved({ name: 'Ware' }));
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    products: [{ id: 'a', name: 'Jam', price: 99900, currency: 'EUR' }],
    skipped: [
      { row: 3, reason: expect.stringMatching(/duplicate of row 2/) },
      { row: 4, reason: 'Its price is zero.' },
    ],
  });
});

test('the table is readable and holds no terminal codes', async () => {
  const { stdout } = await preview('id,name,price\na,Tea\u001b[2J,"1,24,999.50"\nb,Jam,\n');
  expect(stdout).toMatch(/^a +Tea.* ₹1,24,999\.50 +yes$/m);
  expect(stdout).toMatch(/^ +3 +b +It has no price\.$/m);
  expect(stdout).toContain('1 product would be sold; 1 row skipped.');
  expect(stdout).not.toContain('\u001b');
});

test('a file that cannot be read whole prints only the cause', async () => {
  expect(await preview('id,name,price\na,Tea,5\nb,"Ja', '--json')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^error: .*cut off/),
  });
});

test('the table shows which column gave each field, what went unread, and the tax rate', async () => {
  const csv = 'Item,Rate,GST %,Inclusive of tax,Dealer price,Shelf\nFlask,500,18,N,410,A4\n';
  const { stdout } = await preview(csv);
  expect(stdout).toMatch(/^price +Rate$/m);
  expect(stdout).toMatch(/^Dealer price +price +410$/m);
  expect(stdout).toContain('Not read: Shelf.');
  expect(stdout).toMatch(/^flask +Flask +₹500 +yes +18%$/m);
  expect(stdout).toContain('--tax');
  expect(JSON.parse((await preview(csv, '--json', '--tax', 'included')).stdout)).toMatchObject({
    products: [{ price: 59000 }],
    columns: { format: 'table', unread: [{ column: 'Dealer price', samples: ['410'] }, { column: 'Shelf' }] },
  });
});

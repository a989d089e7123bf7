// npm run simulate -- [--seeds 5000] [--from 1] [--step 1] [--jobs N] [--without SAFEGUARD] [--until WORDS] [--verbose]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { SWITCH_VALUES } from '../../local/payu/switches';
import { FAULTS } from './faults';
import { mutation, MUTATIONS } from './mutations';

/** A process plays this many seeds and is replaced, which bounds its memory. */
const SEEDS_PER_PROCESS = 250;

const { values: options } = parseArgs({
  options: {
    seeds: { type: 'string', default: '5000' },
    from: { type: 'string', default: '1' },
    step: { type: 'string', default: '1' },
    jobs: { type: 'string', default: String(availableParallelism()) },
    without: { type: 'string' },
    until: { type: 'string' },
    verbose: { type: 'boolean' },
  },
});
if (options.without && !MUTATIONS[options.without])
  throw new Error(`--without takes ${Object.keys(MUTATIONS).join(', ')}.`);
for (const name of ['seeds', 'from', 'step', 'jobs']) {
  if (!/^[1-9]\d*$/.test(options[name])) throw new Error(`--${name} takes a whole number above zero.`);
}

/** Drawing a PDF takes real time, so a seed would not repeat. Here an attachment is just the document's number. */
const withoutPdfs = {
  name: 'without-pdfs',
  setup: (bundle) =>
    bundle.onLoad({ filter: /invoices.pdf.render\.ts$/ }, () => ({
      contents: 'export const renderPdf = async ({ number }) => Buffer.from(number);',
    })),
};

const outfile = join(import.meta.dirname, `../../node_modules/.cache/simulation-${process.pid}.mjs`);
await build({
  entryPoints: [join(import.meta.dirname, 'play.ts')],
  outfile,
  bundle: true,
  platform: 'node',
  format: 'esm',
  packages: 'external',
  plugins: [withoutPdfs, ...(options.without ? [mutation(options.without)] : [])],
});

const totals = { seeds: 0, failed: 0, orders: 0, captures: 0, calls: 0, faults: 0 };
const [sites, struck, switchValues] = [new Set(), new Set(), new Set()];
const moveCounts = {};
const waiting = Array.from(
  { length: Number(options.seeds) },
  (_, index) => Number(options.from) + index * Number(options.step),
);
const share = Math.min(SEEDS_PER_PROCESS, Math.ceil(waiting.length / Number(options.jobs)));
/** Set by the first violation that holds the words given to --until. */
let shouldStop = false;

function record({ seed, calls, faults, violations, switches, orders, moves, captures, state }) {
  totals.seeds += 1;
  totals.orders += orders;
  totals.captures += captures;
  totals.faults += faults.length;
  for (const [site, count] of Object.entries(calls)) {
    sites.add(site);
    totals.calls += count;
  }
  for (const move of moves) moveCounts[move] = (moveCounts[move] ?? 0) + 1;
  for (const fault of faults) struck.add(fault);
  for (const entry of Object.entries(switches)) switchValues.add(entry.join());
  if (totals.seeds % 500 === 0) console.error(`${totals.seeds} seeds played`);
  if (violations.length === 0) return;
  totals.failed += 1;
  shouldStop ||= options.until !== undefined && violations.some((each) => each.includes(options.until));
  console.log(`Seed ${seed}: ${violations.join(' ')}`);
  if (options.verbose) console.log(JSON.stringify({ switches, faults, ...state }, null, 1));
}

async function playShares() {
  while (waiting.length > 0 && !shouldStop) {
    const env = {
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
    };
    const child = fork(outfile, [JSON.stringify(waiting.splice(0, share))], {
      execArgv: ['--max-semi-space-size=64'],
      env,
    });
    child.on('message', (result) => {
      record(result);
      if (shouldStop) child.kill();
    });
    const [code] = await once(child, 'close');
    if (code !== 0 && !shouldStop) throw new Error('The simulation itself crashed.');
  }
}

await Promise.all(Array.from({ length: Number(options.jobs) }, playShares)).finally(() => rm(outfile));

console.log('Moves, by the state that they left:');
for (const move of Object.keys(moveCounts).sort()) console.log(`  ${move}: ${moveCounts[move]}`);
const unstruck = [...sites]
  .flatMap((site) => FAULTS.map((fault) => `${site} / ${fault}`))
  .filter((pair) => !struck.has(pair));
console.log(
  `${totals.orders} orders, ${totals.captures} captures, ${totals.calls} outside calls, ${totals.faults} faults`,
);
console.log(`${struck.size} of ${sites.size * FAULTS.length} pairs of outside call and fault were struck`);
if (unstruck.length <= 20 || options.verbose)
  for (const pair of unstruck) console.log(`  not struck: ${pair}`);
console.log(
  `${switchValues.size} of ${Object.values(SWITCH_VALUES).flat().length} PayU switch values were drawn`,
);
console.log(`${totals.seeds} seeds, ${totals.failed} with a violation`);
process.exitCode = totals.failed > 0 ? 1 : 0;

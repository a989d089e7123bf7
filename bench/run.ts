// docs/performance.md gives the method.
import { execFileSync } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { program } from 'commander';
import { ignoreAwsEnvironment } from '../local/aws/environment';
import { startHarness } from './harness/harness';
import { LAMBDA_NODE } from './harness/instance';
import { measureAll } from './measure';
import { headlinesOf, reportText, rounded } from './report';

function announce(step: string): void {
  process.stderr.write(`${process.uptime().toFixed(0).padStart(4)} s  ${step}\n`);
}

async function run({ json }: { json?: true }): Promise<void> {
  ignoreAwsEnvironment();
  const node = execFileSync(LAMBDA_NODE, ['--version'], { encoding: 'utf8' }).trim();
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${node}`;
  const folder = await mkdtemp(join(tmpdir(), 'chatshop-bench-'));
  try {
    announce('Bundling');
    const harness = await startHarness(folder);
    const details = await measureAll(harness, announce).finally(harness.stop);
    announce('Done');
    const figures = { ...headlinesOf(details), machine, details };
    console.log(
      json
        ? JSON.stringify(figures, (_, value: unknown) => (typeof value === 'number' ? rounded(value) : value))
        : `On ${machine}, against stand-ins. These are not Lambda timings.\n\n${reportText(details)}`,
    );
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

await program
  .name('bench')
  .description('Measures the shipped bundles against a minimal server')
  .option('--json', 'print one JSON object')
  .action(run)
  .parseAsync();

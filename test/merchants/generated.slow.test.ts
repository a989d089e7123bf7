import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

test('the published schema and the tool reference match the code', () => {
  const args = ['--import', 'tsx', 'scripts/generate-docs.ts', '--check'];
  const { status, stderr } = spawnSync(process.execPath, args, {
    cwd: join(import.meta.dirname, '../..'),
    encoding: 'utf8',
  });
  expect({ status, stale: stderr.match(/.* is stale.*/g) }).toEqual({ status: 0, stale: null });
}, 60_000);

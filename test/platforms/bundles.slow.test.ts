import { join } from 'node:path';
import { build } from 'esbuild';

async function importsOf(name) {
  const { metafile } = await build({
    absWorkingDir: join(import.meta.dirname, '../..'),
    entryPoints: [`functions/handlers/${name}.ts`],
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    write: false,
    metafile: true,
  });
  return Object.values(metafile.inputs).flatMap(({ imports }) => imports.map(({ path }) => path));
}

const PLATFORM_CLIENT = /sources\/api\/|functions\/stores\//;
const FILE_PARSER = /^(csv-parse|sax|stream-json|read-excel-file)/;

test.each([
  ['mcp', false],
  ['catalog-webhook', false],
  ['catalog-lookup', true],
])('%s holds no file parser; platform clients: %s', async (name, holdsClients) => {
  const imports = await importsOf(name);
  expect(imports.filter((path) => FILE_PARSER.test(path))).toEqual([]);
  expect(imports.some((path) => PLATFORM_CLIENT.test(path))).toBe(holdsClients);
});

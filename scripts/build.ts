// Writes dist/, which is what the package runs. npm calls this before it packs or installs from git.
import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { build, type Metafile, type Plugin } from 'esbuild';
import { entriesOf } from '../functions/platform/collections';
import { bundleEntries, bundleFunction } from '../lib/bundle';
import { PREBUILT_BUNDLES } from '../lib/bundle-layout';
import { DIST, ROOT } from '../lib/paths';
import { bundleDemoPage } from '../local/demo-page/build';
import { bundleWidget } from '../widget/build';
import { licenceNotices } from './licence-notices';

// A git install runs `prepare` twice: after installing this project's dependencies, and again to pack it.
// npm sets these variables so that only the first run matches. That build would be thrown away.
if (process.env._PACOTE_NO_PREPARE_ && !process.env.npm_package_resolved) process.exit();

const manifest = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8')) as Record<string, object>;
/** npm installs these beside the package. Everything else is bundled. */
const external = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

/** Replaces a module that runs esbuild with one whose function returns the finished result. */
function prebuilt(file: string, functionName: string, result: unknown): Plugin {
  const contents = `export const ${functionName} = async () => (${JSON.stringify(result)});`;
  return {
    name: `prebuilt ${file}`,
    setup: ({ onLoad }) =>
      onLoad({ filter: /build\.ts$/ }, ({ path }) => (path === join(ROOT, file) ? { contents } : undefined)),
  };
}

async function buildCli(): Promise<Metafile[]> {
  const [widget, demoPage] = await Promise.all([bundleWidget(), bundleDemoPage()]);
  const plugins = [
    prebuilt('widget/build.ts', 'buildWidget', widget.html),
    prebuilt('local/demo-page/build.ts', 'buildDemoPage', demoPage.files),
  ];
  const cli = await bundleEntries({ cli: 'bin/cli.ts' }, DIST, { external, plugins });
  return [cli, widget.metafile, demoPage.metafile];
}

/** CommonJS, which an app can both `require` and `import`. */
async function buildConstruct(): Promise<Metafile> {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['lib/index.ts'],
    outfile: join(DIST, 'index.cjs'),
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'cjs',
    mainFields: ['module', 'main'],
    external,
    define: { 'import.meta.dirname': '__dirname' },
    metafile: true,
  });
  return metafile;
}

async function writeDeclarations(): Promise<void> {
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  await promisify(execFile)(process.execPath, [tsc, '--project', join(ROOT, 'scripts/tsconfig.types.json')]);
  // They describe index.cjs, and their imports have no extensions, which only CommonJS allows.
  await writeFile(join(DIST, 'types/package.json'), '{ "type": "commonjs" }\n');
}

// First, since it empties dist/.
const cli = await buildCli();
const [, ...others] = await Promise.all([
  writeDeclarations(),
  buildConstruct(),
  ...entriesOf(PREBUILT_BUNDLES).map(([name, folder]) => bundleFunction(name, folder)),
]);
await writeFile(join(DIST, 'THIRD-PARTY-NOTICES.txt'), licenceNotices([...cli, ...others]));

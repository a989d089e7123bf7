import { cp, mkdir, rm, writeFile } from 'node:fs/promises';
import { basename, join, posix, relative, resolve } from 'node:path';
import { build, type BuildOptions, type Metafile, type Plugin } from 'esbuild';
import { entriesOf } from '../functions/platform/collections';
import { type FunctionName, FUNCTIONS } from '../functions/platform/topology';
import { buildWidget } from '../widget/build';
import { type Bundles, bundlesIn, WIDGET_FILE } from './bundle-layout';
import { ROOT } from './paths';

/**
 * Files and folders that a module reads at run time, relative to that module.
 * They are copied beside every bundle that includes the module, where `import.meta.dirname` or `__dirname` finds them.
 */
const FILES_BESIDE_BUNDLE: Record<string, string[]> = {
  'node_modules/node-sqlite3-wasm/dist/node-sqlite3-wasm.js': ['node-sqlite3-wasm.wasm'],
  'node_modules/unicode-properties/binaryTrie.node.js': ['data.trie'],
  'functions/invoices/pdf/fonts.ts': ['400Regular', '700Bold'].map(
    (weight) =>
      `../../../node_modules/@expo-google-fonts/noto-sans-devanagari/${weight}/NotoSansDevanagari_${weight}.ttf`,
  ),
};

/** CommonJS dependencies expect these three. Every chunk sits in the same folder, so they agree. */
const COMMONJS_GLOBALS = [
  "import{createRequire as __createRequire}from'node:module';",
  'const require=__createRequire(import.meta.url),',
  '__filename=import.meta.filename,__dirname=import.meta.dirname;',
].join('');

/** Optional in the drivers that use them. An add-on compiled here would not run on Lambda. */
const NATIVE_ADDONS = ['*.node', 'cpu-features', 'pg-native', 'kerberos', 'snappy', '@mongodb-js/zstd'];

/** Relative to the project's root. */
export function filesBesideBundle({ inputs }: Metafile): string[] {
  return Object.entries(FILES_BESIDE_BUNDLE).flatMap(([module, files]) => {
    const path = Object.keys(inputs).find((input) => input.endsWith(module));
    return path ? files.map((file) => posix.join(path, '..', file)) : [];
  });
}

/** Replaces `folder` with one bundle per entry, named by its key, and says what went into them. */
export async function bundleEntries(
  entryPoints: Record<string, string>,
  folder: string,
  { external = [], plugins }: Pick<BuildOptions, 'external' | 'plugins'> = {},
): Promise<Metafile> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints,
    outdir: resolve(folder),
    outExtension: { '.js': '.mjs' },
    bundle: true,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    // Each dynamic import becomes its own file, so a cold start does not parse it. A dynamically imported
    // CommonJS package exports only `default`, so import it statically from a lazily loaded module of ours.
    splitting: true,
    minify: true,
    mainFields: ['module', 'main'],
    external: [...NATIVE_ADDONS, ...external],
    plugins,
    banner: { js: COMMONJS_GLOBALS },
    metafile: true,
  });
  for (const file of filesBesideBundle(metafile))
    await cp(resolve(ROOT, file), join(folder, basename(file)), { recursive: true });
  return metafile;
}

/** Ours and the AWS SDK's, which are ES modules with no default export. */
const isWrappable = (path: string): boolean =>
  path.startsWith(join(ROOT, 'functions')) || /node_modules.@(?:aws-sdk|smithy)\b/.test(path);

/**
 * esbuild makes a file for each set of lazy parts that share code, and a cold start would open dozens. Once every
 * lazy part imports the entry, which has loaded by then, all that the entry needs goes into one.
 */
function oneStartupFile(entry: string): Plugin {
  return {
    name: 'one-startup-file',
    setup(build) {
      build.onResolve({ filter: /./ }, async ({ path, kind, resolveDir }) => {
        if (kind !== 'dynamic-import') return undefined;
        const target = await build.resolve(path, { kind: 'import-statement', resolveDir });
        return isWrappable(target.path)
          ? { namespace: 'lazy', path: relative(ROOT, target.path) }
          : undefined;
      });
      build.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
        contents: `import ${JSON.stringify(`./${entry}`)}; export * from ${JSON.stringify(resolve(ROOT, path))};`,
        resolveDir: ROOT,
      }));
    },
  };
}

/** `entry` is relative to the project's root, and exports `handler`. */
export function bundleHandler(entry: string, folder: string): Promise<Metafile> {
  return bundleEntries({ index: entry }, folder, { plugins: [oneStartupFile(entry)] });
}

/** Replaces `folder` with all that one function needs to run. */
export async function bundleFunction(name: FunctionName, folder: string): Promise<Metafile> {
  const metafile = await bundleHandler(`functions/handlers/${name}.ts`, folder);
  if (FUNCTIONS[name].settings.includes('WIDGET_FILE')) {
    await writeFile(join(folder, WIDGET_FILE), await buildWidget());
  }
  return metafile;
}

/** Bundles every function from source into `<parent>/<name>`, with esbuild's metafile in `<name>.meta.json`. */
export async function bundleFunctions(parent: string): Promise<Bundles> {
  const bundles = bundlesIn(parent);
  await Promise.all(
    entriesOf(bundles).map(async ([name, folder]) =>
      writeFile(`${folder}.meta.json`, JSON.stringify(await bundleFunction(name, folder))),
    ),
  );
  return bundles;
}

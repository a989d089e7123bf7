import { basename } from 'node:path';
import { build, type Metafile } from 'esbuild';
import { ROOT } from '../../lib/paths';

/** The page's script and styles, by file name. */
type DemoPageFiles = Record<string, string>;

export async function bundleDemoPage(): Promise<{ files: DemoPageFiles; metafile: Metafile }> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ['local/demo-page/browser/main.tsx', 'local/demo-page/browser/styles.css'],
    outdir: 'out',
    write: false,
    bundle: true,
    minify: true,
    // The bridge's transport logs every message, the buyer form's included.
    pure: ['console.debug'],
    jsx: 'automatic',
    jsxImportSource: 'preact',
    metafile: true,
  });
  return { files: Object.fromEntries(outputFiles.map(({ path, text }) => [basename(path), text])), metafile };
}

/** In the package, `scripts/build.ts` replaces this with its result. */
export async function buildDemoPage(): Promise<DemoPageFiles> {
  return (await bundleDemoPage()).files;
}

import { join } from 'node:path';
import { build, type Metafile, type Plugin } from 'esbuild';
import { PINS_BY_STATE } from '../functions/buyers/pins-by-state';

/** Property names that the build shortens. None may be stored, sent, looked up by a string or used by the DOM. */
const OURS =
  'shop|host|info|infoFailure|ready|touched|sawPayment|notice|previous|browsed|blockedUrl|listing|nextPage|expanded|fullscreen|pricing|quote|refusedCode|checkout|hasNoConversation|order|sentToPayAt|draft|submitted|decided|money|icon|tone|onPress|isDoubtful|doNotPay|tracking|pageUrl|isHostLimited|verified|resting|eager|onChecked|retry|isFresh|canChange|onLeave|half|optional|choices|rows|sendMessage|openLink|requestMode|reportHeight|sharedSnapshot|updateModelContext';
/** Preact's, for class components and plug-ins, of which the widget has none. */
const PREACTS =
  'props|setState|forceUpdate|debounceRendering|contextType|getChildContext|getSnapshotBeforeUpdate|getDerivedStateFrom\\w+|shouldComponentUpdate|component(Will|Did)\\w+';
export const PRIVATE_PROPERTIES = new RegExp(`^(${OURS}|${PREACTS})$`);

/** Leaves the states' other spellings, and the code that reads them, on the server. */
const inlineStates: Plugin = {
  name: 'inline-states',
  setup: (bundler) =>
    bundler.onLoad({ filter: /pins-by-state\.ts$/ }, () => ({
      contents: `export const PINS_BY_STATE = ${JSON.stringify(PINS_BY_STATE)};`,
    })),
};

/** The widget as one HTML document. It is the same for every merchant, since hosts cache it by URI. */
export async function bundleWidget(): Promise<{ html: string; metafile: Metafile }> {
  const { outputFiles, metafile } = await build({
    absWorkingDir: join(import.meta.dirname, '..'),
    entryPoints: { script: 'widget/main.tsx', styles: 'widget/styles/index.css' },
    outdir: 'out',
    write: false,
    bundle: true,
    minify: true,
    mangleProps: PRIVATE_PROPERTIES,
    charset: 'utf8',
    format: 'iife',
    target: ['chrome111', 'safari16.4', 'firefox115'],
    tsconfigRaw: { compilerOptions: { jsxFactory: 'h', jsxFragmentFactory: 'Fragment' } },
    inject: ['widget/jsx.ts'],
    plugins: [inlineStates],
    legalComments: 'none',
    metafile: true,
  });
  const output = (extension: string): string =>
    outputFiles.flatMap((file) => (file.path.endsWith(extension) ? [file.text.trim()] : [])).join('');
  const html = [
    '<!doctype html><html lang="en"><head><meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width,initial-scale=1"><title>Shop</title>',
    `<style>${output('.css')}</style></head><body><script>${output('.js')}</script></body></html>`,
  ].join('');
  return { html, metafile };
}

/** In the package, `scripts/build.ts` replaces this with its result. */
export async function buildWidget(): Promise<string> {
  return (await bundleWidget()).html;
}

import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

const PACKAGE = '@expo-google-fonts/noto-sans-devanagari';

/** Noto Sans Devanagari, which also has Latin and ₹. A bundle has the files beside it: see lib/bundle.ts. */
export function readFont(weight: '400Regular' | '700Bold'): Buffer {
  const file = `NotoSansDevanagari_${weight}.ttf`;
  const bundled = join(import.meta.dirname, file);
  return readFileSync(
    existsSync(bundled) ? bundled : createRequire(import.meta.url).resolve(`${PACKAGE}/${weight}/${file}`),
  );
}

import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { create, type Font } from 'fontkit';

const PACKAGE = '@expo-google-fonts/noto-sans-devanagari';

type Weight = '400Regular' | '700Bold';

/** Noto Sans Devanagari, which also has Latin and ₹. A bundle has the files beside it: see lib/bundle.ts. */
function readFont(weight: Weight): Buffer {
  const file = `NotoSansDevanagari_${weight}.ttf`;
  const bundled = join(import.meta.dirname, file);
  return readFileSync(
    existsSync(bundled) ? bundled : createRequire(import.meta.url).resolve(`${PACKAGE}/${weight}/${file}`),
  );
}

const files: Partial<Record<Weight, { bytes: Buffer; tables: object }>> = {};

/**
 * Parsing a font's tables is half the work of an invoice, so documents share fontkit's cache of them. They cannot
 * share the font, whose glyphs remember the text that they first stood for.
 */
export function openFont(weight: Weight): Font {
  const { bytes, tables } = (files[weight] ??= { bytes: readFont(weight), tables: {} });
  return Object.assign(create(bytes) as Font, { _tables: tables });
}

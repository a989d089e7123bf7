import { join } from 'node:path';

/** The checkout or installed package. This code runs from `lib/` or from `dist/`, each one level below it. */
export const ROOT = join(import.meta.dirname, '..');

/** Written by `npm run build`. A checkout runs from source and never reads it. */
export const DIST = join(ROOT, 'dist');

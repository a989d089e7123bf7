// Node's module hooks for this project's TypeScript, whose imports leave out the extension.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { transformFileSync } from '@swc/core';

export const SWC_OPTIONS = {
  jsc: {
    target: 'es2022',
    parser: { syntax: 'typescript' },
    transform: { react: { runtime: 'automatic', importSource: 'preact' } },
    experimental: { keepImportAttributes: true },
  },
};

const TESTS = new URL('../..', import.meta.url).href;
const isTypeScript = (url = '') => /\.tsx?(\?|$)/.test(url);

export function resolve(specifier, context, nextResolve) {
  if (!specifier.startsWith('.') || !isTypeScript(context.parentURL)) return nextResolve(specifier, context);
  const url = ['.ts', '.tsx', '/index.ts']
    .map((end) => new URL(specifier + end, context.parentURL))
    .find(existsSync);
  if (!url) return nextResolve(specifier, context);
  // Test helpers may hold state and add hooks, so each test file's query gives it copies of its own.
  if (url.href.startsWith(TESTS)) url.search = new URL(context.parentURL).search;
  return { url: url.href, shortCircuit: true };
}

export function load(url, context, nextLoad) {
  if (!isTypeScript(url)) return nextLoad(url, context);
  const options = { ...SWC_OPTIONS, swcrc: false, sourceMaps: 'inline', inlineSourcesContent: false };
  return {
    format: 'module',
    source: transformFileSync(fileURLToPath(url), options).code,
    shortCircuit: true,
  };
}

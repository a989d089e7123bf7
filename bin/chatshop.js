#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

// A checkout runs its source, so it can never run a stale build. The package has only the build.
if (existsSync(new URL('cli.ts', import.meta.url))) {
  await import('../scripts/install-missing.js');
  const { register } = await import('tsx/esm/api');
  register({ tsconfig: fileURLToPath(new URL('../tsconfig.json', import.meta.url)) });
  await import('./cli.ts');
} else {
  await import('../dist/cli.mjs');
}

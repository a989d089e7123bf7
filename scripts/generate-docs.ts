// Writes the files that are derived from the schemas. With --check, it only says which are stale.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { merchantJsonSchema } from '../functions/merchants/merchant';
import { commandReference } from './command-reference';
import { DESCRIPTORS } from './describe-tools';
import { merchantFileReference } from './merchant-file-reference';
import { toolReference } from './tool-reference';

const FILES = {
  'merchant.schema.json': JSON.stringify(merchantJsonSchema()),
  'functions/mcp/descriptors.json': JSON.stringify(DESCRIPTORS),
  'docs/tools.md': toolReference(),
  'docs/merchant-file.md': merchantFileReference(),
  'docs/commands.md': commandReference(),
};

for (const [name, content] of Object.entries(FILES)) {
  const filepath = join(import.meta.dirname, '..', name);
  const text = await format(content, { ...(await resolveConfig(filepath)), filepath });
  if (!process.argv.includes('--check')) {
    await writeFile(filepath, text);
  } else if (text !== (await readFile(filepath, 'utf8'))) {
    console.error(`${name} is stale. Run \`npm run docs\`.`);
    process.exitCode = 1;
  }
}

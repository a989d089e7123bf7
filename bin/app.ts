import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { App, Validations } from 'aws-cdk-lib';
import { AwsSolutionsChecks } from 'cdk-nag';
import { InputError } from '../functions/platform/errors';
import { ChatshopStack, type StageFile } from '../lib';
import { bundleFunctions } from '../lib/bundle';
import { readJsonFile } from './json-file';

const STAGES = join(import.meta.dirname, '../stages');

/** The stack checks what it holds. */
async function readStageFile(stage: string): Promise<StageFile> {
  const names = readdirSync(STAGES).flatMap((file) => /^(.+)\.json$/.exec(file)?.[1] ?? []);
  if (names.includes(stage)) return (await readJsonFile(join(STAGES, `${stage}.json`))) as StageFile;
  throw new InputError(
    `There is no stage ${JSON.stringify(stage)}. Choose from ${names.join(', ')}, or add its file to ${STAGES}.`,
  );
}

const app = new App();
// A finding that has no stated reason stops the synthesis.
Validations.of(app).addPlugins(new AwsSolutionsChecks(app));

try {
  const stage = String(app.node.tryGetContext('stage') ?? 'dev');
  const config = await readStageFile(stage);
  new ChatshopStack(app, { stage, config, bundles: await bundleFunctions(join(app.outdir, 'bundles')) });
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(`error: ${error.message}`);
  process.exit(1);
}
app.synth();

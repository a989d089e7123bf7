import { type Applied, applyMerchant } from '../../../functions/admin/merchants/apply';
import { InputError } from '../../../functions/platform/errors';
import { openDeployment } from '../context';
import type { FleetOptions } from '../flags';
import { forEach } from '../for-each';
import { print, printable } from '../terminal';
import { merchantFilesIn } from './files';
import { type MerchantOptions, readMerchantFile } from './options';
import { pickSecrets, readSecretsByMerchant, type SecretOptions } from './secret-input';
import { changeLine } from './text';

export interface ApplyOptions extends MerchantOptions, SecretOptions, FleetOptions {
  dryRun?: boolean;
  overwrite?: boolean;
}

const DRY_RUN_WORDS = { added: 'to add', updated: 'to update', unchanged: 'unchanged' };

function resultLines(applied: Applied, word: string): string[] {
  const { merchantKey, outcome, changes, notes, connectorUrl, payuWebhookUrl, webhookSecret } = applied;
  if (outcome === 'unchanged' && notes.length === 0) return [];
  const hasNewUrls = connectorUrl && (outcome === 'added' || changes.some(({ path }) => path === 'hostname'));
  const details = [
    ...(hasNewUrls ? [`Connector URL: ${connectorUrl}`, `PayU webhook URL: ${payuWebhookUrl}`] : []),
    ...(webhookSecret ? [`Order webhook secret, not shown again: ${webhookSecret}`] : []),
    ...notes,
  ];
  return [
    `${merchantKey}: ${word}`,
    ...changes.map(changeLine),
    ...details.map((line) => `  ${printable(line)}`),
  ];
}

export async function runApply(paths: string[], options: ApplyOptions): Promise<void> {
  const files = await merchantFilesIn(paths);
  const secrets = options.secretsStdin ? await readSecretsByMerchant() : new Map<string, unknown>();
  const needsSecrets = options.secretsStdin || !options.dryRun;
  const context = await openDeployment(options);
  const wordFor = (outcome: Applied['outcome']): string =>
    options.dryRun ? DRY_RUN_WORDS[outcome] : outcome;

  const read = await forEach(options, files, String, async (file) => ({
    file,
    ...(await readMerchantFile(file)),
  }));
  const fileOf = ({ file }: { file: string }): string => file;
  const applied = await forEach(options, read.results, fileOf, async ({ file, config, setsStatus }) => {
    const { merchantKey } = config;
    const twin = read.results.find(
      (other) => other.file !== file && other.config.merchantKey === merchantKey,
    );
    if (twin) throw new InputError(`${twin.file} also has the key ${merchantKey}, so neither was applied.`);
    const result = await applyMerchant(context, {
      ...options,
      config,
      keepStatus: !setsStatus,
      secretsFor: (wanted) => pickSecrets(options, secrets.get(merchantKey), needsSecrets ? wanted : []),
    });
    if (!options.json) for (const line of resultLines(result, wordFor(result.outcome))) console.log(line);
    // With --json, a secret is not shown until the end.
    const isShown = !options.json || !result.webhookSecret;
    if (isShown) await result.finish?.();
    return { file, ...result, finish: isShown ? undefined : result.finish };
  });

  const { results } = applied;
  const failures = [...read.failures, ...applied.failures];
  const counts = (['added', 'updated', 'unchanged'] as const).map(
    (outcome) => `${results.filter((result) => result.outcome === outcome).length} ${wordFor(outcome)}`,
  );
  const hasChanged = !options.dryRun && results.some(({ outcome }) => outcome !== 'unchanged');
  print(options, { dryRun: options.dryRun ?? false, merchants: results, failures }, [
    `${counts.join(', ')}, ${failures.length} failed.`,
    ...(hasChanged ? ['Catalogs load in the background. `chatshop health` lists any that fail.'] : []),
  ]);
  await forEach(options, results, fileOf, async ({ finish }) => finish?.());
}

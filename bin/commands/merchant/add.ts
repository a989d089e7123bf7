import { applyAdd, finishAdd, planAdd } from '../../../functions/admin/merchants/add';
import { openDeployment } from '../context';
import { asJson, printable } from '../terminal';
import { checkFeedOption, loadCatalog } from './load-catalog';
import { type MerchantOptions, readMerchantFile } from './options';
import { collectSecrets, type SecretOptions } from './secret-input';
import { urlLines, webhookSecretLines } from './text';

export interface AddOptions extends MerchantOptions, SecretOptions {
  feed?: string;
}

export async function runAdd(path: string, options: AddOptions): Promise<void> {
  const { config } = await readMerchantFile(path);
  const { merchantKey } = config;
  await checkFeedOption(config, options.feed);
  const context = await openDeployment(options);
  const plan = await planAdd(context, config);
  const added = await applyAdd(context, plan, await collectSecrets(options, plan.wanted));

  const { registration, urls, notes, webhookSecret } = added;
  if (!options.json) {
    const title = `Added ${printable(config.name)} as ${merchantKey}, on PayU's ${config.payu.environment}.`;
    console.log(
      [title, '', ...urlLines(urls), ...notes, ...webhookSecretLines(webhookSecret), ''].join('\n'),
    );
  }
  const { report, lines } = await loadCatalog({ ...context, merchant: registration.merchant }, options.feed);
  console.log(
    options.json
      ? asJson({ merchantKey, ...urls, notes, webhookSecret, catalog: report })
      : [...lines, `Try it all with \`chatshop merchant check ${merchantKey}\`.`].join('\n'),
  );
  await finishAdd(context, added);
}

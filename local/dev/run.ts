import type { SendEmailRequest } from '@aws-sdk/client-sesv2';
import { notifyUrl, sharedConnectorUrl } from '../../functions/merchants/urls';
import { PAYU_ENDPOINTS } from '../../functions/payu/endpoints';
import { setting } from '../../functions/platform/runtime';
import { ignoreAwsEnvironment } from '../aws/environment';
import type { AwsCall } from '../aws/server';
import { parsePort } from '../port';
import { type Stack, startStack } from '../stack';
import { type DevOptions, sandboxAccountFrom, shopsFor, tunnelFor } from './options';
import { type LoadedShop, loadShops } from './shops';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

function describeShop(
  { merchant, productCount, report }: LoadedShop,
  publicUrl: string,
  isPayuCalling: boolean,
): string[] {
  const { merchantKey, status } = merchant;
  const user = merchant.console?.users[0];
  const skipped = report?.counts.skipped ?? 0;
  const facts = [
    `${productCount} ${productCount === 1 ? 'product' : 'products'}`,
    ...(skipped > 0 ? [`${skipped} skipped (\`chatshop catalog preview\` says why)`] : []),
    ...(report?.heldCount
      ? [`${report.heldCount} off sale for a price jump (see \`chatshop catalog status\`)`]
      : []),
    ...(status === 'active' ? [] : ['suspended']),
  ];
  return [
    `${merchantKey}: ${facts.join(', ')}`,
    `Connector URL: ${sharedConnectorUrl(merchant, publicUrl)}`,
    ...(user
      ? [
          `Console: ${publicUrl}/console?merchantKey=${merchantKey} (sign in as ${user.email}; the code is printed here)`,
        ]
      : []),
    ...(isPayuCalling ? [`Webhook URL for PayU's dashboard: ${notifyUrl(merchant, publicUrl)}`] : []),
    '',
  ];
}

function banner(stack: Stack, shops: LoadedShop[], { sandbox, data }: DevOptions): string {
  const publicUrl = setting(stack.runtime, 'PUBLIC_URL');
  const isPayuCalling = Boolean(sandbox && stack.tunnelTarget);
  return [
    '',
    ...shops.flatMap((shop) => describeShop(shop, publicUrl, isPayuCalling)),
    `Demo page: ${stack.url}/`,
    ...(stack.tunnelTarget
      ? [`Point the tunnel at ${stack.tunnelTarget}, where only the product's routes answer.`]
      : []),
    sandbox ? "Payments go to PayU's sandbox." : 'Payments go to a PayU simulator; no money moves.',
    `${data === undefined ? 'Nothing is kept' : `Data is kept in ${data}`} when you stop with Ctrl+C.`,
  ].join('\n');
}

/** No email leaves this machine, so this is where its user reads the code. */
function printSignInCode({ service, parameters }: AwsCall): void {
  if (service !== 'ses') return;
  const { Destination, Content } = parameters as Partial<SendEmailRequest>;
  const { Subject, Body } = Content?.Simple ?? {};
  const code = Subject?.Data?.startsWith('Your sign-in code') && Body?.Text?.Data?.match(/^\d{8}$/m);
  if (code) console.log(`Sign-in code for ${Destination?.ToAddresses?.join()}: ${code[0]}`);
}

/** Runs until a signal asks it to stop. */
export async function runDev(options: DevOptions): Promise<void> {
  const port = parsePort(options.port);
  const tunnel = tunnelFor(options, port);
  const shops = shopsFor(options);
  const sandbox = options.sandbox && sandboxAccountFrom(process.env);
  ignoreAwsEnvironment();
  // The listeners stay: under `npm start`, one Ctrl+C arrives twice.
  const stopAsked = new Promise<undefined>((resolve) => {
    for (const signal of SIGNALS) process.on(signal, () => resolve(undefined));
  });

  const stack = await startStack({
    port,
    tunnel,
    dataDir: options.data,
    payuSandbox: sandbox && PAYU_ENDPOINTS.sandbox,
    writeLine(line, source) {
      if (options.verbose || !line.startsWith('{"level":"INFO"')) console.error(`${source} ${line}`);
    },
  });
  stack.aws.observe(printSignInCode);
  try {
    console.log('Loading catalogs...');
    const open = await Promise.race([loadShops(stack, shops, sandbox), stopAsked]);
    if (open) {
      console.log(banner(stack, open, options));
      // If this fails, the first request loads it again and reports why.
      stack.functions.warm('mcp').catch(() => undefined);
    }
    await stopAsked;
  } finally {
    await stack.stop();
  }
  // As on Lambda, work that a function left unfinished is abandoned.
  process.exit();
}

// Shopify's own UCP client, which shares no code with ours.
import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../lib/paths';
import { linkOnPage, payAtPayu } from '../support/checkout-page';
import { startTestStack } from '../support/stack';
import { expectValidReply } from './schemas';
import { checkoutOf, SENT, serveProfiles, totalOf } from './support';

const CLI = join(ROOT, 'node_modules/@shopify/ucp-cli/dist/bin.js');
const NODE = process.env.CHATSHOP_LAMBDA_NODE ?? (parseInt(process.versions.node) >= 22 && process.execPath);

(NODE ? test : test.skip)(
  '@shopify/ucp-cli discovers, searches, checks out and sees the payment',
  async () => {
    const [stack, site, home] = await Promise.all([
      startTestStack(),
      serveProfiles(),
      mkdtemp(join(tmpdir(), 'chatshop-ucp-')),
    ]);
    // Its whole environment, so it has no proxy or hook. The two URLs default to Shopify's hosts.
    const env = {
      HOME: home,
      UCP_HOME: home,
      UCP_AGENT_PROFILE_URL: site.publish(),
      UCP_DEFAULT_CATALOG: stack.url,
      UCP_TEST_ALLOW_INSECURE_LOCALHOST: 'true',
      NO_UPDATE_NOTIFIER: '1',
    };
    async function ucp(operation, ...args) {
      const command = [CLI, ...args, '--business', stack.url, '--format', 'json'];
      const { stdout } = await promisify(execFile)(NODE, command, { env, cwd: home });
      const { ucp: header, result } = JSON.parse(stdout);
      // It prints the reply's `ucp` member apart from the rest.
      if (operation) expectValidReply(operation, { ucp: header, ...result });
      return result;
    }
    try {
      const { negotiated } = await ucp(undefined, 'discover');
      expect(negotiated['dev.ucp.shopping'].endpoint).toBe(`${stack.url}/ucp/demo/mcp`);
      const { products } = await ucp(
        'search_catalog',
        'catalog',
        'search',
        '--set',
        '/query=cold-pressed coffee',
      );
      const wanted = checkoutOf(
        { [products[0].variants[0].id]: 2 },
        { buyer: SENT, discountCode: 'WELCOME10' },
      );
      const checkout = await ucp('create_checkout', 'checkout', 'create', '--input', JSON.stringify(wanted));
      expect([checkout.status, totalOf(checkout)]).toEqual(['requires_escalation', 44820]);

      await payAtPayu((await linkOnPage(checkout.continue_url)).paymentLink);
      await stack.idle();
      const paid = await ucp('get_checkout', 'checkout', 'get', checkout.id);
      expect(paid).toMatchObject({
        status: 'completed',
        order: { id: stack.events('demo')[0].data.invoiceNumber },
      });
    } finally {
      await Promise.all([stack.stop(), site.stop(), rm(home, { recursive: true })]);
    }
  },
  120_000,
);

import { shipOrder } from '../../functions/admin/orders/ship';
import { createDeploymentContext } from '../../functions/handlers/admin-context';
import { readMerchant } from '../../functions/merchants/store';
import { InputError } from '../../functions/platform/errors';
import type { Runtime } from '../../functions/platform/runtime';
import { openTable } from '../../functions/platform/table';

/** Does what `chatshop orders ship` does, for the demo page's form. A refusal is plain text. */
export async function shipFromDemoPage(request: Request, operator: Runtime): Promise<Response> {
  const {
    merchantKey = '',
    invoiceNumber = '',
    ...shipment
  } = Object.fromEntries(new URLSearchParams(await request.text()));
  const merchant = await readMerchant(openTable(operator, 'merchants'), merchantKey);
  if (!merchant) return new Response('There is no such shop.', { status: 404 });
  const context = { ...createDeploymentContext(operator, { kind: 'cli', name: 'demo page' }), merchant };
  try {
    await shipOrder(context, invoiceNumber, shipment);
    return new Response(null, { status: 204 });
  } catch (error) {
    if (error instanceof InputError) return new Response(error.message, { status: 400 });
    throw error;
  }
}

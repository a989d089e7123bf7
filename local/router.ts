import type { Runtime } from '../functions/platform/runtime';
import type { Ses } from './aws/ses';
import { servePicture } from './demo/pictures/serve';
import { serveDemoPage } from './demo-page/serve';
import { hasOwnHost, hasOwnOrigin, readBody, sendJson, sendWebResponse, toWebRequest } from './http';
import { findRoute, type Gateway, MAX_GATEWAY_BYTES } from './lambda/gateway';
import { type MerchantEndpoint, WEBHOOK_PATH } from './merchant-endpoint';
import { isSimulatorPath, type PayuSimulator } from './payu/simulator';

interface Parts {
  gateway: Gateway;
  payu: PayuSimulator;
  endpoint: MerchantEndpoint;
  ses: Ses;
  operator: Runtime;
}

async function serveLocal(request: Request, { endpoint, ses, operator }: Parts): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  const merchantKey = searchParams.get('merchantKey');
  const keyMissing = (): Response => Response.json({ message: 'Add ?merchantKey=<key>.' }, { status: 400 });

  switch (`${request.method} ${pathname}`) {
    case 'GET /local/settings':
      return Response.json({ env: operator.env, aws: operator.aws });
    case 'GET /local/events':
      return merchantKey ? Response.json(endpoint.events(merchantKey)) : keyMissing();
    case 'GET /local/emails':
      return merchantKey
        ? Response.json(ses.emails(merchantKey).slice(-Number(searchParams.get('last'))))
        : keyMissing();
    case `POST ${WEBHOOK_PATH}`:
      return merchantKey ? endpoint.receive(request, merchantKey) : keyMissing();
    default:
      return (
        (await serveDemoPage(request, operator)) ?? Response.json({ message: 'Not Found' }, { status: 404 })
      );
  }
}

/** The stack's main port: the product's routes, and beside them those that exist only locally. */
export function createRouter(parts: Parts): Gateway {
  return async (request, response) => {
    // The stack has one host for all its merchants, and UCP wants one each.
    if (request.url === '/.well-known/ucp' && hasOwnHost(request)) request.url += '?merchantKey=demo';
    if (findRoute(request)) return parts.gateway(request, response);
    // A widget's frame asks for pictures from an origin of its own.
    const picture = request.method === 'GET' && hasOwnHost(request) && servePicture(request.url ?? '');
    if (picture) return sendWebResponse(response, picture);
    // Like PayU's own pages, the simulator's may be reached from any site.
    const isForPayu = isSimulatorPath(request.url ?? '');
    if (!hasOwnHost(request) || !(isForPayu || hasOwnOrigin(request))) {
      return sendJson(response, 403, { message: 'Local routes answer only on 127.0.0.1 or localhost.' });
    }
    const body = await readBody(request, MAX_GATEWAY_BYTES);
    if (!body) return sendJson(response, 413, { message: 'Request Entity Too Large' });
    const webRequest = toWebRequest(request, response, body);
    await sendWebResponse(
      response,
      await (isForPayu ? parts.payu.handle(webRequest) : serveLocal(webRequest, parts)),
    );
  };
}

import { confirmPrices, type ConfirmedPrices } from '../../../admin/confirm-prices';
import { confirmAllPrices, listHeldPrices } from '../../../admin/held-changes';
import { InputError } from '../../../platform/errors';
import { counted } from '../../format';
import { Card, Empty } from '../../parts/blocks';
import { Check, Form } from '../../parts/form';
import {
  type ConsoleRequest,
  field,
  get,
  type Page,
  post,
  type Redirect,
  type Route,
  withQuery,
} from '../../route';
import { BACK_TO_CATALOG, CATALOG_PATH, HELD_PATH, jumpText } from './parts';

async function heldPage({ admin, query }: ConsoleRequest): Promise<Page> {
  const { held, hasMore, version } = await listHeldPrices(admin, query.get('after')?.slice(0, 1024));
  const page = { title: 'Big price changes', back: BACK_TO_CATALOG };
  if (held.length === 0) {
    const empty = <Empty title="Nothing to confirm">No product is waiting for you to check its price.</Empty>;
    return { ...page, body: <Card>{empty}</Card> };
  }
  const body = (
    <>
      <Card>
        <p>
          These are off sale because a price moved to over five times, or under a fifth of, what it was. Tick
          those that are right. Correct the others in your product list.
        </p>
        <Form action={HELD_PATH}>
          {held.map(({ id, name, currency, jumps, fingerprint }) => (
            <Check
              name="product"
              value={new URLSearchParams({ id, fingerprint }).toString()}
              label={<b>{name}</b>}
              hint={jumps.map((jump) => jumpText(jump, currency)).join('; ')}
            />
          ))}
          <div class="actions">
            <button class="primary">Sell at the new prices</button>
            {hasMore && (
              <a class="button" href={withQuery(HELD_PATH, { after: held.at(-1)?.id })}>
                Next
              </a>
            )}
          </div>
        </Form>
      </Card>
      {hasMore && (
        <Card title="Are they all right?">
          <Form action={`${HELD_PATH}/all`} hidden={{ version }}>
            <p>This puts every one of them on sale at its new price, also those on later pages.</p>
            <button>Confirm every new price</button>
          </Form>
        </Card>
      )}
    </>
  );
  return { ...page, body };
}

function afterConfirming({ confirmed, stillHeld }: ConfirmedPrices): Redirect {
  const rest =
    stillHeld > 0 ? ` ${counted(stillHeld, 'product')} still waiting.` : ' Search catches up in a moment.';
  return {
    redirect: stillHeld > 0 ? HELD_PATH : CATALOG_PATH,
    notice: `${counted(confirmed.length, 'product')} back on sale.${rest}`,
  };
}

async function confirm({ admin, form }: ConsoleRequest): Promise<Redirect> {
  const chosen = form.getAll('product').map((value) => {
    const ticked = new URLSearchParams(typeof value === 'string' ? value : '');
    return { id: ticked.get('id') ?? '', fingerprint: ticked.get('fingerprint') ?? '' };
  });
  if (chosen.length === 0) throw new InputError('Tick the products whose new prices are right.');
  return afterConfirming(await confirmPrices(admin, chosen));
}

async function confirmAll({ admin, form }: ConsoleRequest): Promise<Redirect> {
  return afterConfirming(await confirmAllPrices(admin, Number(field(form, 'version'))));
}

export const HELD_ROUTES: Route[] = [
  get(HELD_PATH, 'owner', heldPage),
  post(HELD_PATH, 'owner', confirm, heldPage),
  post(`${HELD_PATH}/all`, 'owner', confirmAll, heldPage),
];

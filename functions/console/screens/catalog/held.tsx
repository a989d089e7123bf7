import { releasePrices } from '../../../admin/confirm-prices';
import { confirmAllPrices, heldPricesProblem, listHeldPrices } from '../../../admin/held-changes';
import { InputError } from '../../../platform/errors';
import { counted } from '../../../platform/counted';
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

const afterIn = (fields: FormData | URLSearchParams): string | undefined =>
  field(fields, 'after')?.slice(0, 1024);

async function heldPage({ admin, query }: ConsoleRequest): Promise<Page> {
  const after = afterIn(query);
  const { held, next, version } = await listHeldPrices(admin, after);
  const onward = next && (
    <a class="button" href={withQuery(HELD_PATH, { after: next })}>
      Next
    </a>
  );
  const page = { title: 'Big price changes', back: BACK_TO_CATALOG };
  if (held.length === 0) {
    const empty = next ? (
      <Empty title="None among these products">{onward}</Empty>
    ) : (
      <Empty title="Nothing to confirm">No product is waiting for you to check its price.</Empty>
    );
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
            {onward}
          </div>
        </Form>
      </Card>
      {next && (
        <Card title="Are they all right?">
          <Form action={`${HELD_PATH}/all`} hidden={{ version, after }}>
            <p>This puts those on this page and on all later pages on sale at their new prices.</p>
            <button>Confirm every new price</button>
          </Form>
        </Card>
      )}
    </>
  );
  return { ...page, body };
}

/** `rest` is the page of those that still wait. */
function afterConfirming(confirmed: number, rest: string | undefined): Redirect {
  return {
    redirect: rest ?? CATALOG_PATH,
    notice: `${counted(confirmed, 'product')} back on sale. ${rest ? 'Others are still waiting.' : 'Search catches up in a moment.'}`,
  };
}

async function confirm({ admin, form }: ConsoleRequest): Promise<Redirect> {
  const chosen = form.getAll('product').map((value) => {
    const ticked = new URLSearchParams(typeof value === 'string' ? value : '');
    return { id: ticked.get('id') ?? '', fingerprint: ticked.get('fingerprint') ?? '' };
  });
  if (chosen.length === 0) throw new InputError('Tick the products whose new prices are right.');
  const { length } = await releasePrices(admin, chosen);
  return afterConfirming(length, (await heldPricesProblem(admin)) && HELD_PATH);
}

async function confirmAll({ admin, form }: ConsoleRequest): Promise<Redirect> {
  const { confirmed, next } = await confirmAllPrices(admin, Number(field(form, 'version')), afterIn(form));
  return afterConfirming(confirmed, next && withQuery(HELD_PATH, { after: next }));
}

export const HELD_ROUTES: Route[] = [
  get(HELD_PATH, 'owner', heldPage),
  post(HELD_PATH, 'owner', confirm, heldPage),
  post(`${HELD_PATH}/all`, 'owner', confirmAll, heldPage),
];

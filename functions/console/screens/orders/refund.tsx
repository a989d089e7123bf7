// Choosing and reviewing are plain pages, so Back and reload are safe. Only the last button moves money.
import { applyOrderRefund, type RefundResult } from '../../../admin/orders/refund';
import { requireOrder } from '../../../admin/orders/select';
import { planShownRefund, retryOrderRefund } from '../../../admin/orders/shown-refund';
import type { Refund } from '../../../orders/order';
import type { RefundRequest } from '../../../orders/refund';
import { unrefundedLines } from '../../../orders/refund-lines';
import { ConflictError, InputError, ShopError } from '../../../platform/errors';
import { formatMoney } from '../../../platform/money';
import { currencySign, parseAmount, parseCount } from '../../format';
import { Banner, Card, Empty } from '../../parts/blocks';
import { Check, Field, Form } from '../../parts/form';
import { type ConsoleRequest, field, type Page, type Redirect } from '../../route';
import { Quantities, readQuantities } from './parts';
import { Payments, refundablePayments } from './payments';
import { backTo, itemsText, orderPath } from './words';

const OUTCOMES: Record<Refund['state'], string> = {
  requested: 'has been sent to PayU, which has not confirmed it yet',
  pending: 'is on its way to the buyer',
  succeeded: 'has been sent, and the buyer’s bank may take a few days to show it',
  failed: 'failed at PayU, so no money went back',
};

export async function refundPage({ admin, params, query }: ConsoleRequest): Promise<Page> {
  const order = await requireOrder(admin, params.id ?? '');
  const money = (amount: number): string => formatMoney(amount, order.bill.currency);
  const [payments, lines] = [refundablePayments(order), unrefundedLines(order)];
  const [only, another] = payments;
  const review = orderPath(order, '/refund/review');
  const seen = <input type="hidden" name="seen" value={order.refunds.length} />;
  const body = (
    <div class="columns">
      <div class="stack">
        {!only && (
          <Card>
            <Empty title="Nothing to refund">This order is unpaid, or all of it has been refunded.</Empty>
          </Card>
        )}
        {only && !another && order.paidAt !== undefined && lines.length > 0 && (
          <Card title="Refund items">
            <form method="get" action={review}>
              {seen}
              <input type="hidden" name="payment" value={only.payuId} />
              <Quantities order={order} lines={lines} valueOf={(name) => query.get(name) ?? 0} />
              <Check label="Put these items back in stock" name="restock" checked={query.has('restock')} />
              <small>Each item returns its share of the delivery fee and tax, less any discount.</small>
              <button class="primary">Review refund</button>
            </form>
          </Card>
        )}
        {payments.map(({ payuId, left }) => (
          <Card title={another ? `Refund the payment with PayU ID ${payuId}` : 'Refund an amount'}>
            <form method="get" action={review}>
              {seen}
              <input type="hidden" name="payment" value={payuId} />
              <Field
                label={`Amount in ${currencySign(order.bill.currency)}`}
                name="amount"
                inputmode="decimal"
                value={query.get('amount') ?? undefined}
                hint={`Leave it empty to refund all ${money(left)}.`}
              />
              <button>Review amount</button>
            </form>
          </Card>
        ))}
      </div>
      <Payments admin={admin} order={order} isOwner />
    </div>
  );
  return { title: 'Refund', back: backTo(order), body };
}

async function planFrom(
  { admin, params: { id = '' } }: ConsoleRequest,
  fields: FormData | URLSearchParams,
): ReturnType<typeof planShownRefund> {
  const { bill } = await requireOrder(admin, id);
  const lines = fields.has('amount') ? undefined : readQuantities(fields);
  if (lines?.length === 0) throw new InputError('Choose how many of an item to refund.');
  const request: RefundRequest = {
    lines,
    amount: parseAmount(field(fields, 'amount'), bill.currency, 'Amount'),
    payuId: field(fields, 'payment'),
    restock: fields.has('restock'),
    reason: field(fields, 'reason'),
  };
  return planShownRefund(admin, id, request, parseCount(field(fields, 'seen'), 'Refunds') ?? 0);
}

export async function reviewPage(request: ConsoleRequest): Promise<Page> {
  const { order, refund, isRepeat } = await planFrom(request, request.query);
  const amount = formatMoney(refund.amount, order.bill.currency);
  if (isRepeat) {
    const body = (
      <Banner tone="good">
        This refund of {amount} was already made. It {OUTCOMES[refund.state]}.
      </Banner>
    );
    return { title: 'Already refunded', back: backTo(order), body };
  }
  const chosen = [...request.query].filter(([name]) => /^(line\d+|amount|payment|restock|seen)$/.test(name));
  const body = (
    <section class="card narrow">
      <p class="amount">{amount}</p>
      {refund.lines && (
        <p>
          For {itemsText(order, refund.lines)}. Stock {refund.restock ? 'goes up again' : 'stays as it is'}.
        </p>
      )}
      <p>It goes back the way the buyer paid. A refund cannot be undone.</p>
      <Form
        action={orderPath(order, '/refund')}
        hidden={{ ...Object.fromEntries(chosen), shown: refund.amount }}
      >
        <Field label="Reason (optional)" name="reason" maxLength={200} hint="The buyer may see this." />
        <div class="actions">
          <button class="danger">{`Refund ${amount}`}</button>
          <a class="button" href={orderPath(order, `/refund?${new URLSearchParams(chosen)}`)}>
            Change
          </a>
        </div>
      </Form>
    </section>
  );
  return { title: 'Refund this amount?', back: backTo(order), body };
}

function reported({ invoiceNumber, amount, state, repeat }: RefundResult, currency: string): Redirect {
  const notice = `The refund of ${formatMoney(amount, currency)} ${OUTCOMES[state]}.`;
  if (state === 'failed') throw new InputError(notice);
  return {
    redirect: orderPath({ invoiceNumber }),
    notice: repeat ? `${notice} It was asked for before, and is made only once.` : notice,
  };
}

export async function refund(request: ConsoleRequest): Promise<Redirect> {
  const plan = await planFrom(request, request.form);
  if (String(plan.refund.amount) !== field(request.form, 'shown'))
    throw new ConflictError(
      'The amount has changed since you reviewed it, so nothing was refunded. Start again.',
    );
  const result = await applyOrderRefund(request.admin, plan).catch((error: unknown) => {
    if (!(error instanceof ShopError)) throw error;
    // The usual advice, to try again, could lead to a second refund.
    throw new InputError(
      'PayU gave no clear answer, so the refund may have been made. See where it stands under Payment, and do not start another.',
    );
  });
  return reported(result, plan.order.bill.currency);
}

export async function retryRefund({ admin, params: { id = '' } }: ConsoleRequest): Promise<Redirect> {
  const order = await requireOrder(admin, id);
  const result = await retryOrderRefund(admin, order);
  return result ? reported(result, order.bill.currency) : { redirect: orderPath(order) };
}

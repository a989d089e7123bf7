import type { VNode } from 'preact';
import { BUSINESS_FIELDS, CONTACT_FIELDS, type Draft, type Field } from '../../buyers/form-fields';
import { notDelivered } from '../../buyers/form-rules';
import { saveBuyerDetails } from '../../checkout/save-buyer-details';
import type { Merchant } from '../../merchants/merchant';
import type { HttpResponse } from '../../platform/http';
import { BillTable } from '../bill';
import { redirectResponse } from '../document';
import { CartLines, CodeInput } from './cart';
import { readCartForm, saveIfChanged } from './cart-form';
import { addressFieldsOf, draftOf, postedDraft, readDetails } from './details-form';
import { Input } from '../field';
import { quoteCheckout } from './quote';
import { stepPage } from './step-page';
import { detailsPath, type Errors, reviewPath, type Visit } from './visit';

const TYPED_ELSEWHERE =
  'Details for this order were entered in another window, so they are not shown here. Go on there, or enter yours to replace them.';
const EXPIRED = 'Your saved details have expired, so please fill in the form again.';

function DetailsFields({
  merchant,
  draft,
  errors,
}: {
  merchant: Merchant;
  draft: Draft;
  errors: Errors;
}): VNode {
  const address = merchant.fulfillment.addressRequired ? addressFieldsOf(merchant) : [];
  const firstError = [...CONTACT_FIELDS, ...address, ...BUSINESS_FIELDS].find(({ name }) => errors[name]);
  const input = (field: Field): VNode => (
    <Input
      field={field}
      value={draft[field.name]}
      error={errors[field.name]}
      autofocus={field === firstError}
    />
  );
  return (
    <section>
      <fieldset class="fields">
        <legend>Contact</legend>
        {CONTACT_FIELDS.map(input)}
      </fieldset>
      {address.length > 0 && (
        <fieldset class="fields">
          <legend>Delivery address</legend>
          {address.map(input)}
        </fieldset>
      )}
      {merchant.gst && (
        <details open={BUSINESS_FIELDS.some(({ name }) => draft[name])}>
          <summary>Add a GSTIN for a business invoice</summary>
          <div class="fields">{BUSINESS_FIELDS.map(input)}</div>
        </details>
      )}
      <button class="button">Continue</button>
      <p class="note">
        You see the full total before you pay. The assistant never sees these details. {merchant.name} gets
        them for your order, and PayU gets your name, email and phone.
      </p>
    </section>
  );
}

function whyBlank({ own, progress }: Visit, query?: URLSearchParams): string | undefined {
  if (own) return undefined;
  if (progress.record) return TYPED_ELSEWHERE;
  return query?.has('expired') ? EXPIRED : undefined;
}

export async function detailsPage(
  visit: Visit,
  { form, query, errors: refused }: { form?: URLSearchParams; query?: URLSearchParams; errors?: Errors },
): Promise<HttpResponse> {
  const { context, checkout, own } = visit;
  const { merchant } = context;
  const quote = await quoteCheckout(visit, own?.buyer);
  const { bill } = quote;
  // The delivery option is chosen in the next step.
  const standing = { ...quote.errors, fulfillmentOptionId: undefined };
  const errors = { page: form ? undefined : whyBlank(visit, query), ...standing, ...refused };
  const view = { checkout, quote, errors, form };
  const draft = form ? postedDraft(merchant, form) : own ? draftOf(own.buyer) : {};
  const fields = (
    <>
      <section>
        <h2>Your order</h2>
        <CartLines {...view} editable={!bill || Boolean(form?.has('items.0'))} />
        {bill && <BillTable bill={{ ...bill, lines: [] }} />}
        <CodeInput {...view} />
      </section>
      <DetailsFields merchant={merchant} draft={draft} errors={errors} />
    </>
  );
  return stepPage(visit, view, { title: 'Checkout', action: detailsPath(checkout), fields });
}

/** Nothing is saved until all of it is right, so a mistake cannot cancel a link that the buyer still wants. */
export async function submitDetails(visit: Visit, form: URLSearchParams): Promise<HttpResponse> {
  const { context, checkout, own } = visit;
  const { merchant } = context;
  const [{ details, errors: mistakes }, cart] = await Promise.all([
    readDetails(merchant, postedDraft(merchant, form)),
    readCartForm(visit, form),
  ]);
  const errors: Errors = { ...mistakes, ...cart.errors };
  // Without the code, which would tell anyone whether this buyer has used it, at no cost in quota.
  const withoutCode = { context, checkout: { ...cart.wanted, discountCode: undefined } };
  if (details && (await quoteCheckout(withoutCode, details)).isUnserved)
    errors[details.address ? 'postalCode' : 'page'] = notDelivered(merchant);
  if (!details || Object.values(errors).some(Boolean)) return detailsPage(visit, { form, errors });

  await saveIfChanged(visit, cart.wanted);
  await saveBuyerDetails(context, details, { buyerRef: own?.buyerRef, checkoutId: checkout.checkoutId });
  return redirectResponse(reviewPath(checkout));
}

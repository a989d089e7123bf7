import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import {
  addressFields,
  BUSINESS_FIELDS,
  CONTACT_FIELDS,
  countryField,
  type Field,
  type FieldName,
} from '../../functions/buyers/form-fields';
import {
  countryOf,
  type FieldErrors,
  notDelivered,
  optionsServing,
  readDraft,
  stateOfPin,
} from '../../functions/buyers/form-rules';
import { Button, Link } from '../parts/buttons';
import { Hint, InfoTrouble, Notice, Title } from '../parts/messages';
import { Summary } from '../parts/money';
import { dotted, formatDays } from '../shop/format';
import { showOrder } from '../shop/order';
import { priceBasket, pricingRequest } from '../shop/pricing';
import { submitDetails } from '../shop/purchase';
import type { FormScreen, Shop, StoreInfo } from '../shop/state';
import { Input, pressOnEnter } from './buyer-inputs';

function Fields({ shop, form, info }: { shop: Shop; form: FormScreen; info: StoreInfo }): VNode {
  const { draft } = shop.state;
  const { addressRequired, countries } = info.fulfillment;
  const [checked, setChecked] = useState<FieldName[]>([]);
  const [refused, setRefused] = useState<FieldErrors>({});
  const [trouble, setTrouble] = useState('');
  const { details, errors } = readDraft(draft, info);
  const country = countryOf(draft, info);
  const inIndia = country === 'IN';
  const address = addressFields(inIndia);
  const names = [...CONTACT_FIELDS, ...address, ...BUSINESS_FIELDS].map(({ name }) => name);
  function focus(name: string): void {
    const control = document.getElementById(name);
    control?.closest('details')?.setAttribute('open', '');
    control?.focus();
  }

  async function submit(): Promise<void> {
    setChecked(names);
    setTrouble('');
    const invalid = names.find((name) => errors[name]);
    if (invalid) return focus(invalid);
    const failure = await submitDetails(shop, details, form);
    if (!failure) return;
    // A host may refuse only the tools that the model cannot call.
    if (failure.errorCode === 'INTERNAL_ERROR') shop.set({ isHostLimited: true });
    const isUnserved = failure.reason === 'address_not_served';
    const atFault = isUnserved ? 'postalCode' : names.find((name) => failure.field?.endsWith(name));
    if (!atFault || (isUnserved && !addressRequired)) return setTrouble(failure.message);
    setRefused({ [atFault]: isUnserved ? notDelivered(info) : failure.message });
    focus(atFault);
  }

  const pin = details.address?.postalCode ?? '';
  const served = (inIndia && !errors.postalCode && optionsServing(info, pin)) || [];
  const deliveryNote =
    served.length > 0 &&
    dotted(
      'We deliver here',
      ...served.map((option) => `${option.label} ${formatDays(option.deliveryDays)}`),
    );
  const isChecked = (name: FieldName): boolean =>
    checked.includes(name) || (name === 'postalCode' && inIndia && pin.length > 5);
  const input = (field: Field): VNode => {
    const { name } = field;
    return (
      <Input
        field={field}
        value={name === 'country' ? country : draft[name]}
        error={refused[name] || (isChecked(name) && errors[name])}
        note={name === 'postalCode' && deliveryNote}
        onInput={(value) => {
          const state = name === 'postalCode' && inIndia && stateOfPin(value);
          setRefused({ ...refused, [name]: false, ...(name === 'postalCode' && { state: false }) });
          const isNewCountry = name === 'country' && value !== country;
          shop.set({
            draft: {
              ...shop.state.draft,
              [name]: value,
              ...(state && { state }),
              ...(isNewCountry && { state: '' }),
            },
          });
        }}
        onLeave={({ relatedTarget }) => {
          // An error that appeared now would move the button from under the finger.
          if (draft[name] && !(relatedTarget instanceof HTMLButtonElement))
            setChecked((before) => [...before, name]);
        }}
      />
    );
  };

  return (
    <form class="stack" noValidate onKeyDown={pressOnEnter}>
      <fieldset class="fields">
        <legend class="unseen">Contact</legend>
        {CONTACT_FIELDS.map(input)}
      </fieldset>
      {addressRequired && (
        <fieldset class="fields">
          <legend>
            <h2>Delivery address</h2>
          </legend>
          {countries.length > 1 && input(countryField(countries))}
          {address.map(input)}
        </fieldset>
      )}
      {info.takesGstin && (
        <details>
          <summary class="link">Add a GSTIN for a business invoice</summary>
          <div class="fields">{BUSINESS_FIELDS.map(input)}</div>
        </details>
      )}
      <Notice>{trouble}</Notice>
      <Button onPress={submit}>{form.handBack ? 'Save details' : 'Continue'}</Button>
      <Hint icon="lock">
        The assistant never sees these details. {info.name} gets them for your order, and PayU gets your name,
        email and phone.{' '}
        <Link shop={shop} url={info.privacyPolicyUrl}>
          Privacy policy
        </Link>
      </Hint>
    </form>
  );
}

export function BuyerForm({ shop, form }: { shop: Shop; form: FormScreen }): VNode {
  const { info, basket, checkout, pricing, notice } = shop.state;
  const hasCart = !form.handBack && basket.items.length > 0;
  const request = pricingRequest(basket);
  useEffect(() => {
    if (hasCart && pricing?.request !== request) void priceBasket(shop);
  }, [request]);
  const paid = basket.lastPaid?.invoiceNumber;
  const [paidBefore] = useState(paid);
  useEffect(() => {
    if (paid !== paidBefore) showOrder(shop);
  }, [paid]);
  const hasExpired = !basket.buyerRef && !form.buyerRef && (basket.refusedRef || checkout?.invoiceNumber);

  if (!info) return <InfoTrouble shop={shop} />;
  return (
    <>
      <div>
        <Title>Your details</Title>
        <p class="soft">{form.reason}</p>
      </div>
      <Notice>
        {notice ?? (hasExpired && 'Your saved details have expired, so please fill in the form again.')}
      </Notice>
      <div class="columns">
        <Fields shop={shop} form={form} info={info} />
        {hasCart && pricing?.quote && <Summary shop={shop} bill={pricing.quote} />}
      </div>
    </>
  );
}

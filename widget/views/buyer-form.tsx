import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Button, Link } from '../parts/buttons';
import { Hint, InfoTrouble, Notice, Title } from '../parts/messages';
import { Summary } from '../parts/money';
import { countryOf, type FieldErrors, notDelivered, optionsServing, readDraft } from '../shop/buyer-form';
import { priceBasket, pricingRequest } from '../shop/cart';
import { submitDetails } from '../shop/checkout';
import { dotted, formatDays } from '../shop/format';
import type { FieldName, FormScreen, Shop, StoreInfo } from '../shop/state';
import { addressFields, CONTACT_FIELDS, type Field } from './buyer-fields';
import { Country, Input } from './buyer-inputs';

/** A sandbox may forbid submitting a form, so Enter presses the button instead. */
function pressOnEnter(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || event.isComposing || !(event.target instanceof HTMLInputElement)) return;
  event.preventDefault();
  document.querySelector<HTMLElement>('form .primary')?.click();
}

function Fields({ shop, form, info }: { shop: Shop; form: FormScreen; info: StoreInfo }): VNode {
  const { draft } = shop.state;
  const { addressRequired, countries } = info.fulfillment;
  const [checked, setChecked] = useState<FieldName[]>([]);
  const [refused, setRefused] = useState<FieldErrors>({});
  const [trouble, setTrouble] = useState('');
  const { details, errors } = readDraft(draft, info);
  const inIndia = countryOf(draft, info) === 'IN';
  const address = addressFields(inIndia);
  const names = [...CONTACT_FIELDS, ...address].map(({ name }) => name);
  const focus = (name: string): void => document.getElementById(name)?.focus();

  async function submit(): Promise<void> {
    setChecked(names);
    setTrouble('');
    const invalid = names.find((name) => errors[name]);
    if (invalid) return focus(invalid);
    const failure = await submitDetails(shop, details, form);
    if (!failure) return;
    const isUnserved = failure.reason === 'address_not_served';
    const atFault = isUnserved ? 'postalCode' : names.find((name) => failure.field?.endsWith(name));
    if (!atFault || (isUnserved && !addressRequired)) return setTrouble(failure.message);
    setRefused({ [atFault]: isUnserved ? notDelivered(info) : failure.message.replace(/^"[\w.]+"/, 'This') });
    focus(atFault);
  }

  const pin = details.address?.postalCode ?? '';
  const [served] = (!errors.postalCode && optionsServing(info, pin)) || [];
  const isChecked = (name: FieldName): boolean =>
    checked.includes(name) || (name === 'postalCode' && inIndia && pin.length > 5);
  const input = (field: Field): VNode => {
    const { name } = field;
    return (
      <Input
        field={field}
        value={draft[name]}
        error={refused[name] || (isChecked(name) && errors[name])}
        note={
          name === 'postalCode' &&
          inIndia &&
          served &&
          dotted('We deliver here', formatDays(served.deliveryDays))
        }
        onInput={(value) => {
          setRefused({ ...refused, [name]: false });
          shop.set({ draft: { ...shop.state.draft, [name]: value } });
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
          {countries.length > 1 && <Country shop={shop} info={info} />}
          {address.map(input)}
        </fieldset>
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
  const { info, basket, pricing, notice } = shop.state;
  const hasCart = !form.handBack && basket.items.length > 0;
  useEffect(() => {
    if (hasCart && !pricing) void priceBasket(shop);
  }, [pricingRequest(basket)]);

  if (!info) return <InfoTrouble shop={shop} />;
  return (
    <>
      <div>
        <Title>Your details</Title>
        <p class="soft">{form.reason}</p>
      </div>
      <Notice>{notice}</Notice>
      <div class="columns">
        <Fields shop={shop} form={form} info={info} />
        {hasCart && pricing?.quote && <Summary shop={shop} bill={pricing.quote} />}
      </div>
    </>
  );
}

import type { VNode } from 'preact';
import { readSettings } from '../../../admin/merchants/settings';
import type { DeliveryRate, FulfillmentOption } from '../../../merchants/config/fulfillment';
import type { Merchant } from '../../../merchants/merchant';
import { InputError, NotFoundError } from '../../../platform/errors';
import { parseAmount, parseCount } from '../../format';
import { Card } from '../../parts/blocks';
import { AmountField, Confirm, Field, Form } from '../../parts/form';
import { type ConsoleRequest, field, type Page, type Redirect } from '../../route';
import { save, SETTINGS } from './save';

function requireOption({ fulfillment }: Merchant, id: string): FulfillmentOption {
  const option = fulfillment.options.find((each) => each.id === id);
  if (!option) throw new NotFoundError('That delivery option has been removed.');
  return option;
}

function RateFields({ rate, at, currency }: { rate?: DeliveryRate; at: number; currency: string }): VNode {
  return (
    <fieldset class="rate">
      <legend>{rate ? `Rate ${at + 1}` : 'New rate'}</legend>
      <div class="fields">
        <Field label="States" name={`states${at}`} value={rate?.states?.join(', ')} />
        <Field label="PIN codes" name={`pins${at}`} value={rate?.postalPrefixes?.join(', ')} />
        <AmountField label="Fee there" name={`fee${at}`} currency={currency} value={rate?.fee} />
        <AmountField label="Extra per kg" name={`perKg${at}`} currency={currency} value={rate?.perKg} />
      </div>
    </fieldset>
  );
}

export async function deliveryPage({ admin, params: { option: id }, form }: ConsoleRequest): Promise<Page> {
  const { config, revision } = await readSettings(admin);
  const { currency, fulfillment } = config;
  const option = id === undefined ? undefined : requireOption(config, id);
  const rates = option?.rates ?? [];
  const action = `${SETTINGS.href}/delivery${id === undefined ? '' : `/${id}`}`;
  const body = (
    <div class="narrow stack">
      <Form action={action} hidden={{ revision }}>
        <Card>
          <Field
            label="Name"
            name="label"
            value={option?.label}
            hint="Buyers see this."
            maxLength={80}
            required
          />
          <div class="fields">
            <AmountField label="Fee" name="fee" currency={currency} value={option?.fee} hint="With tax." />
            <AmountField
              label="Free on orders from"
              name="freeAbove"
              currency={currency}
              value={option?.freeAbove}
            />
          </div>
          <div class="fields">
            <Field label="Fewest days" name="minDays" inputmode="numeric" value={option?.deliveryDays?.min} />
            <Field label="Most days" name="maxDays" inputmode="numeric" value={option?.deliveryDays?.max} />
          </div>
          <Field
            label="Only to these PIN codes"
            name="pins"
            value={option?.postalPrefixes?.join(', ')}
            hint="Whole codes or their first digits, such as 110, 5600. Leave it empty for everywhere."
          />
        </Card>
        <Card>
          <details open={rates.length > 0 || [...form.keys()].length > 0}>
            <summary>Charge by place or by weight</summary>
            <div class="stack">
              <small>
                Put commas between states or PIN codes. Places with no rate pay the fee above, or are not
                served if it is empty. To remove a rate, empty its boxes.
              </small>
              {[...rates, undefined].map((rate, at) => (
                <RateFields rate={rate} at={at} currency={currency} />
              ))}
              <Field
                label="Grams to assume for a product with no weight"
                name="grams"
                inputmode="numeric"
                value={fulfillment.defaultWeightGrams}
              />
            </div>
          </details>
        </Card>
        <button class="primary">Save</button>
      </Form>
      {option && fulfillment.options.length > 1 && (
        <Confirm label="Remove this option" action={`${action}/remove`} hidden={{ revision }} button="Remove">
          Orders already placed keep it.
        </Confirm>
      )}
    </div>
  );
  return { title: option?.label ?? 'New delivery option', back: SETTINGS, body };
}

function readOption(form: FormData, currency: string): Omit<FulfillmentOption, 'id'> {
  const amount = (name: string, label: string): number | undefined =>
    parseAmount(field(form, name), currency, label);
  const list = (name: string): string[] | undefined =>
    field(form, name)?.match(/[^,;\s][^,;]*/g) ?? undefined;
  const pins = (name: string): string[] | undefined =>
    list(name)?.map((pin) => {
      if (/^(\d{3} \d{3}|\d+|.*[a-z].*)$/i.test(pin.trim())) return pin;
      throw new InputError(
        `PIN codes: put commas between them, and give no ranges. “${pin}” is not one code.`,
      );
    });
  const rates: DeliveryRate[] = [];
  for (let at = 0; form.has(`fee${at}`); at++) {
    const rate = {
      states: list(`states${at}`),
      postalPrefixes: pins(`pins${at}`),
      perKg: amount(`perKg${at}`, 'Extra per kg'),
    };
    const fee = amount(`fee${at}`, 'Fee there');
    if (fee !== undefined) rates.push({ ...rate, fee });
    else if (Object.values(rate).some(Boolean))
      throw new InputError('Give each rate a fee, even if it is 0.');
  }
  const fee = amount('fee', 'Fee');
  if (fee === undefined && rates.length === 0)
    throw new InputError('Give a fee. For free delivery, write 0.');
  const min = parseCount(field(form, 'minDays'), 'Fewest days');
  const max = parseCount(field(form, 'maxDays'), 'Most days') ?? min;
  return {
    label: field(form, 'label') ?? '',
    fee,
    freeAbove: amount('freeAbove', 'Free on orders from'),
    deliveryDays: max === undefined ? undefined : { min: min ?? max, max },
    postalPrefixes: pins('pins'),
    rates: rates.length > 0 ? rates : undefined,
  };
}

function newId(label: string, options: FulfillmentOption[]): string {
  const base =
    label
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.join('-')
      .slice(0, 36) ?? 'delivery';
  let id = base;
  for (let count = 2; options.some((option) => option.id === id); count++) id = `${base}-${count}`;
  return id;
}

export function saveDelivery(request: ConsoleRequest): Promise<Redirect> {
  const { form, params } = request;
  return save(request, (config) => {
    const { options } = config.fulfillment;
    const typed = readOption(form, config.currency);
    const old = params.option === undefined ? undefined : requireOption(config, params.option);
    const option = { id: old?.id ?? newId(typed.label, options), ...typed };
    const fulfillment = {
      ...config.fulfillment,
      defaultWeightGrams: parseCount(field(form, 'grams'), 'Grams'),
      options: old ? options.with(options.indexOf(old), option) : [...options, option],
    };
    return { ...config, fulfillment };
  });
}

export function removeDelivery(request: ConsoleRequest): Promise<Redirect> {
  return save(request, (config) => {
    const options = config.fulfillment.options.filter(({ id }) => id !== request.params.option);
    return { ...config, fulfillment: { ...config.fulfillment, options } };
  });
}

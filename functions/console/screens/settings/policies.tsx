import { readSettings } from '../../../admin/merchants/settings';
import { parseAmount } from '../../format';
import { Card } from '../../parts/blocks';
import { AmountField, Field, Form, TextArea } from '../../parts/form';
import { type ConsoleRequest, field, type Page, type Redirect } from '../../route';
import { save, SETTINGS } from './save';

const POLICIES = [
  ['refundPolicy', 'Refunds and returns'],
  ['cancellationPolicy', 'Cancellations'],
  ['substitutionPolicy', 'Substitutions'],
] as const;

const LIMITS = [
  ['minimumOrder', 'Smallest order'],
  ['maximumOrder', 'Largest order'],
] as const;

const CONTACTS = [
  ['email', 'Email', 'email'],
  ['phone', 'Phone', 'tel'],
  ['url', 'Help page', 'url'],
] as const;

export async function policiesPage({ admin }: ConsoleRequest): Promise<Page> {
  const { config, revision } = await readSettings(admin);
  const { orderRules, support, currency } = config;
  const body = (
    <Form action={`${SETTINGS.href}/policies`} hidden={{ revision }} class="narrow">
      <Card title="What buyers are told">
        {POLICIES.map(([name, label]) => (
          <TextArea label={label} name={name} value={orderRules[name]} maxLength={1000} />
        ))}
        <Field
          label="Privacy policy"
          name="privacyPolicyUrl"
          type="url"
          value={config.privacyPolicyUrl}
          required
        />
      </Card>
      <Card title="Order size, before delivery">
        <div class="fields">
          {LIMITS.map(([name, label]) => (
            <AmountField label={label} name={name} currency={currency} value={orderRules[name]} />
          ))}
        </div>
      </Card>
      <Card title="How buyers reach you">
        {CONTACTS.map(([name, label, type]) => (
          <Field label={label} name={name} type={type} value={support[name]} />
        ))}
      </Card>
      <button class="primary">Save</button>
    </Form>
  );
  return { title: 'Policies and contact', back: SETTINGS, body };
}

function filled<Value>(pairs: (readonly [string, Value | undefined])[]): Record<string, Value> {
  return Object.fromEntries(pairs.filter((pair): pair is [string, Value] => pair[1] !== undefined));
}

export function savePolicies(request: ConsoleRequest): Promise<Redirect> {
  const { form } = request;
  return save(request, (config) => ({
    ...config,
    privacyPolicyUrl: field(form, 'privacyPolicyUrl') ?? '',
    support: filled(CONTACTS.map(([name]) => [name, field(form, name)])),
    orderRules: {
      ...filled(POLICIES.map(([name]) => [name, field(form, name)])),
      ...filled(
        LIMITS.map(([name, label]) => [name, parseAmount(field(form, name), config.currency, label)]),
      ),
    },
  }));
}

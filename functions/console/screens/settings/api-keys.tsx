import { createApiKey, listApiKeys, revokeApiKey } from '../../../admin/api-keys';
import { formatTime } from '../../format';
import { Card, Copyable, Empty } from '../../parts/blocks';
import { Confirm, Field, Form } from '../../parts/form';
import { type ConsoleRequest, field, type Page, type Redirect } from '../../route';
import { SETTINGS } from './save';

const KEYS = { href: `${SETTINGS.href}/keys`, label: 'API keys' };

export async function keysPage({ admin }: ConsoleRequest): Promise<Page> {
  const keys = await listApiKeys(admin);
  const body = (
    <div class="narrow stack">
      <Card>
        {keys.length > 0 ? (
          <ul class="rows">
            {keys.map(({ id, name, createdAt }) => (
              <li class="row wrap">
                <div>
                  <b>{name}</b>
                  <small>Made on {formatTime(admin.merchant, createdAt)}</small>
                </div>
                <Confirm
                  label="Revoke"
                  action={`${KEYS.href}/revoke`}
                  hidden={{ id }}
                  button="Revoke this key"
                >
                  Whatever uses it stops working at once.
                </Confirm>
              </li>
            ))}
          </ul>
        ) : (
          <Empty title="No keys">You need one only to connect another program to your shop.</Empty>
        )}
      </Card>
      <Card title="New key">
        <Form action={KEYS.href}>
          <Field
            label="What will use it?"
            name="name"
            maxLength={60}
            required
            hint="It can read your orders and buyers’ addresses, ship and refund."
          />
          <button class="primary">Make a key</button>
        </Form>
      </Card>
    </div>
  );
  return { title: KEYS.label, back: SETTINGS, body };
}

export async function makeKey({ admin, form }: ConsoleRequest): Promise<Page> {
  const { name, key } = await createApiKey(admin, field(form, 'name') ?? '');
  const body = (
    <Card title={name}>
      <Copyable text={key} />
      <p>It is shown only this once. Give it only to someone whom you would trust with refunds.</p>
    </Card>
  );
  return { title: 'Copy your new key', back: KEYS, body };
}

export async function revokeKey({ admin, form }: ConsoleRequest): Promise<Redirect> {
  const { name } = await revokeApiKey(admin, field(form, 'id') ?? '');
  return { redirect: KEYS.href, notice: `The key “${name}” no longer works.` };
}

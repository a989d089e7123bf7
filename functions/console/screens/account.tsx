import { endSession, endSessionsOf } from '../../admin/console/sessions';
import { Card } from '../parts/blocks';
import { Form } from '../parts/form';
import { type ConsoleRequest, get, type Page, post, type Redirect, type Route } from '../route';

function account({ user, admin }: ConsoleRequest): Page {
  const role = user.role === 'owner' ? 'an owner' : 'staff, so you can see and ship orders';
  const body = (
    <Card title={user.email}>
      <p>
        At {admin.merchant.name} you are {role}.
      </p>
      <div class="actions">
        <Form action="/console/sign-out">
          <button class="primary">Sign out</button>
        </Form>
        <Form action="/console/sign-out" hidden={{ everywhere: 'yes' }}>
          <button>Sign out on every device</button>
        </Form>
      </div>
    </Card>
  );
  return { title: 'Your account', body };
}

async function signOut({ admin, user, form, token }: ConsoleRequest): Promise<Redirect> {
  await (form.has('everywhere') ? endSessionsOf(admin, [user.email]) : endSession(admin, token));
  return { redirect: '/console' };
}

export const ACCOUNT_ROUTES: Route[] = [
  get('/console/account', 'staff', account),
  post('/console/sign-out', 'staff', signOut),
];

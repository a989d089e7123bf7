export const OWNER = 'owner@demo.example';
export const STAFF = 'staff@demo.example';
/** For `stack.addMerchant`. */
export const WITH_CONSOLE = {
  console: {
    users: [
      { email: OWNER, role: 'owner' },
      { email: STAFF, role: 'staff' },
    ],
  },
};

const ENTITIES = { '&lt;': '<', '&quot;': '"', '&amp;': '&' };
const decode = (html) => html.replace(/&(lt|quot|amp);/g, (entity) => ENTITIES[entity]);
const attribute = (tag, name) => decode(new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1] ?? '');

/** A page's POST forms, each with the fields that a browser would send untouched. */
function formsOf(html) {
  return [...html.matchAll(/(<form method="post"[^>]*>)(.*?)<\/form>/gs)].map(([, tag, inside]) => {
    const inputs = [...inside.matchAll(/<input[^>]*>/g)]
      .map(([input]) => input)
      .filter((input) => !/type="(checkbox|radio|file)"/.test(input) || / checked/.test(input))
      .map((input) => [attribute(input, 'name'), attribute(input, 'value')]);
    const areas = [...inside.matchAll(/(<textarea[^>]*>)(.*?)<\/textarea>/gs)].map(([, area, text]) => [
      attribute(area, 'name'),
      decode(text),
    ]);
    return { action: attribute(tag, 'action'), inside, fields: Object.fromEntries([...inputs, ...areas]) };
  });
}

/** A plain HTTP client that keeps cookies and follows redirects. */
export function visitor(stack) {
  const cookies = new Map();

  async function send(path, init = {}) {
    const cookie = [...cookies].map((pair) => pair.join('=')).join('; ');
    const reply = await fetch(stack.url + path, {
      ...init,
      redirect: 'manual',
      headers: { cookie, ...init.headers },
    });
    for (const line of reply.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line);
      if (value) cookies.set(name, value);
      else cookies.delete(name);
    }
    const { status, headers } = reply;
    const bytes = Buffer.from(await reply.arrayBuffer());
    if (status === 303 && init.follow !== false) return send(headers.get('location'));
    const html = bytes.toString();
    const main = /<main.*<\/main>/s.exec(html)?.[0] ?? '';
    const text = decode(main.replace(/<[^>]+>/g, ' ')).replace(/\s+/g, ' ');
    const forms = formsOf(html);
    /** Sends the form that has this button. */
    function submit(button, fields = {}) {
      const form = forms.find(({ inside }) => inside.includes(`>${button}</button>`));
      if (!form) throw new Error(`No form has the button "${button}" in: ${text}`);
      return post(form.action, { ...form.fields, ...fields });
    }
    return { path, status, headers, bytes, html, text, forms, submit };
  }

  function post(path, fields = {}, init = {}) {
    const hasFile = Object.values(fields).some((value) => value instanceof Blob);
    const body = hasFile ? new FormData() : new URLSearchParams();
    for (const [name, value] of Object.entries(fields)) if (value !== undefined) body.set(name, value);
    return send(path, { method: 'POST', body, ...init });
  }

  const csrf = async () => (await send('/console/account')).forms[0].fields.csrf;
  return { cookies, get: send, post, csrf };
}

export async function lastCode(stack, merchantKey, email = OWNER) {
  const emails = await (await fetch(`${stack.url}/local/emails?merchantKey=${merchantKey}`)).json();
  return emails
    .findLast(({ to, subject }) => to.includes(email) && /sign-in code/.test(subject))
    ?.text.match(/\d{8}/)[0];
}

/** A `visitor` who has signed in. */
export async function signIn(stack, merchantKey = 'demo', email = OWNER) {
  const user = visitor(stack);
  const codePage = await (
    await user.get(`/console?merchantKey=${merchantKey}`)
  ).submit('Email me a code', { email });
  const home = await codePage.submit('Sign in', { code: await lastCode(stack, merchantKey, email) });
  if (home.path !== '/console') throw new Error(`Not signed in: ${home.text}`);
  return user;
}

/** The same on a Playwright page. */
export async function signInBrowser(page, stack, merchantKey = 'demo', email = OWNER) {
  await page.goto(`${stack.url}/console?merchantKey=${merchantKey}`);
  await page.getByLabel('Email').fill(email);
  await page.getByRole('button', { name: 'Email me a code' }).click();
  await page.getByLabel('Code').waitFor();
  await page.getByLabel('Code').fill(await lastCode(stack, merchantKey, email));
  await page.getByRole('button', { name: 'Sign in' }).click();
  await page.getByRole('heading', { name: 'Today', level: 1 }).waitFor();
}

import { htmlResponse } from '../platform/html-page';
import { PageForms } from './parts/form';
import { Main, type Messages, Navigation } from './parts/layout';
import type { ConsoleRequest, Page } from './route';
import { SCRIPT } from './script';
import { STYLE } from './style';

/** With no `request`, nobody is signed in and the page has no navigation. */
export function renderPage(page: Page, request?: ConsoleRequest, messages: Messages = {}): Response {
  const { title, style = '', script = '', allow, status = 200 } = page;
  const refused = request && messages.error !== undefined ? { ...request, status } : undefined;
  const { headers, body } = htmlResponse(status, {
    title: request ? `${title} · ${request.admin.merchant.name}` : title,
    style: STYLE + style,
    script: SCRIPT + script,
    allow: { ...allow, 'form-action': ["'self'", ...(allow?.['form-action'] ?? [])] },
    body: (
      <div class={request ? 'shell' : 'alone'}>
        {request && <Navigation request={request} />}
        <PageForms.Provider value={{ csrf: request?.csrf, refused }}>
          <Main page={page} {...messages} />
        </PageForms.Provider>
      </div>
    ),
  });
  return new Response(body, { status, headers: headers as Record<string, string> });
}

/** A page that only says something, with a way onward. */
export function messagePage(status: number, title: string, text: string, href = '/console'): Page {
  const body = (
    <section class="card">
      <p>{text}</p>
      <p>
        <a class="button" href={href}>
          Continue
        </a>
      </p>
    </section>
  );
  return { status, title, body };
}

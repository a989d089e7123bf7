import type { ComponentChildren } from 'preact';
import type { HttpResponse } from '../../platform/http';
import { buyerPage } from '../document';
import { SECRET_FIELD } from './browser';
import { type CartView, pictureSources } from './cart';
import type { Visit } from './visit';

interface Step {
  title: string;
  /** Where the form is posted. */
  action: string;
  fields: ComponentChildren;
}

export function stepPage(visit: Visit, view: CartView, { title, action, fields }: Step): HttpResponse {
  const { context, formSecret } = visit;
  const { errors, form } = view;
  const hasFieldError = Object.entries(errors).some(([name, error]) => error && name !== 'page');
  const alert = errors.page ?? (form && hasFieldError && 'Please correct what is marked below.');
  const page = buyerPage(form ? 422 : 200, {
    merchant: context.merchant,
    title: form ? `Please check: ${title}` : title,
    main: (
      <>
        <h1>{title}</h1>
        {alert && (
          <p class="notice wait" role="alert">
            {alert}
          </p>
        )}
        <form method="post" action={action} noValidate>
          {formSecret && <input type="hidden" name={SECRET_FIELD} value={formSecret} />}
          {fields}
        </form>
      </>
    ),
    allow: {
      'img-src': pictureSources(view),
      // Browsers check each redirect after a form, and PayU's links pass through hosts that it does not list.
      'form-action': ["'self'", 'https:'],
    },
  });
  // With `no-store`, going Back to the answer to a POST shows the browser's own error page.
  return form || formSecret
    ? { ...page, headers: { ...page.headers, 'cache-control': 'private, no-cache' } }
    : page;
}

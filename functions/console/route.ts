import type { ComponentChildren } from 'preact';
import type { AdminContext } from '../admin/context';
import type { ConsoleUser, Role } from '../merchants/config/console';
import type { HtmlPage } from '../platform/html-page';

/** A signed-in user's request. */
export interface ConsoleRequest {
  /** Its merchant comes from the session. */
  admin: AdminContext;
  user: ConsoleUser;
  /** The session's. Never show it. */
  token: string;
  path: string;
  params: Record<string, string | undefined>;
  query: URLSearchParams;
  /** Empty for a GET. */
  form: FormData;
  /** Every POST must carry this in the field `csrf`. `Form` adds it. */
  csrf: string;
}

/** What the layout puts its navigation around. */
export interface Page extends Partial<Pick<HtmlPage, 'style' | 'script' | 'allow'>> {
  title: string;
  body: ComponentChildren;
  /** Shown beside the title: badges, then buttons. */
  badges?: ComponentChildren;
  actions?: ComponentChildren;
  back?: { href: string; label: string };
  status?: number;
}

/** `notice` is shown once, on the page that follows. */
export interface Redirect {
  redirect: string;
  notice?: string;
}

export type Reply = Page | Redirect | Response;
export type Screen<Result extends Reply = Reply> = (request: ConsoleRequest) => Result | Promise<Result>;

export interface Route {
  method: 'GET' | 'POST';
  /** In hono's syntax, such as `/console/orders/:id`. */
  path: string;
  /** The least role that may use it. */
  role: Role;
  handle: Screen;
  /** The page that holds the form. After an `InputError` it is shown again, with the error and what was typed. */
  formPage?: Screen<Page>;
}

const routeFor =
  (method: Route['method']) =>
  (path: string, role: Role, handle: Screen, formPage?: Screen<Page>): Route => ({
    method,
    path,
    role,
    handle,
    formPage,
  });
export const [get, post] = [routeFor('GET'), routeFor('POST')];

export const mayUse = ({ role }: ConsoleUser, needed: Role): boolean =>
  role === 'owner' || needed === 'staff';

/** A field of a form or a query, trimmed. Undefined if it is blank. */
export function field(form: FormData | URLSearchParams, name: string): string | undefined {
  const value = form.get(name);
  return (typeof value === 'string' && value.replaceAll('\r\n', '\n').trim()) || undefined;
}

/** A path with the parameters that have a value. */
export function withQuery(path: string, parameters: Record<string, string | null | undefined>): string {
  const given = Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

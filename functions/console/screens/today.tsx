import { Card } from '../parts/blocks';
import type { ConsoleRequest, Page, Route } from '../route';

function today({ user }: ConsoleRequest): Page {
  return { title: 'Today', body: <Card>Signed in as {user.email}.</Card> };
}

export const TODAY_ROUTES: Route[] = [{ method: 'GET', path: '/console', role: 'staff', handle: today }];

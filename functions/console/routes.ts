import type { Route } from './route';
import { ACCOUNT_ROUTES } from './screens/account';
import { CATALOG_ROUTES } from './screens/catalog/routes';
import { DISCOUNT_ROUTES } from './screens/discounts';
import { INSIGHT_ROUTES } from './screens/insight/insight';
import { ORDER_ROUTES } from './screens/orders/routes';
import { SETTINGS_ROUTES } from './screens/settings/routes';
import { TODAY_ROUTES } from './screens/today';

/** Every route behind the sign-in. A fixed path must come before a pattern that also matches it. */
export const ROUTES: Route[] = [
  ...TODAY_ROUTES,
  ...ORDER_ROUTES,
  ...CATALOG_ROUTES,
  ...DISCOUNT_ROUTES,
  ...INSIGHT_ROUTES,
  ...SETTINGS_ROUTES,
  ...ACCOUNT_ROUTES,
];

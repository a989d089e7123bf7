import type { Route } from '../../route';
import { HELD_ROUTES } from './held';
import { PREVIEW_ROUTES } from './preview';
import { PRODUCT_ROUTES } from './products';
import { UPLOAD_ROUTES } from './upload';

export const CATALOG_ROUTES: Route[] = [
  ...PRODUCT_ROUTES,
  ...HELD_ROUTES,
  ...UPLOAD_ROUTES,
  ...PREVIEW_ROUTES,
];

import { get, post, type Route } from '../../route';
import { find, ordersPage } from './list';
import { invoice, orderPage, resend, resolve } from './order';
import { refund, refundPage, retryRefund, reviewPage } from './refund';
import { downloadGst, downloadOrders, downloadSales, reportsPage } from './reports';
import { changeParcel, ship } from './ship';
import { sheetToFill, shipFromFile, shipManyPage } from './ship-many';
import { slipPage, slipsPage } from './slips';

export const ORDER_ROUTES: Route[] = [
  get('/console/orders', 'staff', ordersPage),
  post('/console/orders/find', 'staff', find),
  get('/console/orders/slips', 'staff', slipsPage),
  get('/console/orders/ship-many', 'staff', shipManyPage),
  get('/console/orders/ship-many/sheet', 'staff', sheetToFill),
  post('/console/orders/ship-many', 'staff', shipFromFile, shipManyPage),
  get('/console/orders/reports', 'owner', reportsPage),
  post('/console/orders/reports/sales', 'owner', downloadSales, reportsPage),
  post('/console/orders/reports/gst', 'owner', downloadGst, reportsPage),
  post('/console/orders/reports/orders', 'owner', downloadOrders, reportsPage),
  get('/console/orders/:id', 'staff', orderPage),
  get('/console/orders/:id/slip', 'staff', slipPage),
  get('/console/orders/:id/invoice', 'staff', invoice, orderPage),
  post('/console/orders/:id/ship', 'staff', ship, orderPage),
  post('/console/orders/:id/parcels/:parcel', 'staff', changeParcel, orderPage),
  post('/console/orders/:id/parcels/:parcel/delivered', 'staff', changeParcel, orderPage),
  post('/console/orders/:id/resolve', 'owner', resolve, orderPage),
  post('/console/orders/:id/resend', 'owner', resend, orderPage),
  get('/console/orders/:id/refund', 'owner', refundPage),
  get('/console/orders/:id/refund/review', 'owner', reviewPage, refundPage),
  post('/console/orders/:id/refund', 'owner', refund, orderPage),
  post('/console/orders/:id/refund/retry', 'owner', retryRefund, orderPage),
];

import { cancelPaymentLink } from './cancel-payment-link';
import { createPaymentLink } from './create-payment-link';
import { emailOrderLinks } from './email-order-links';
import { findOrders } from './find-orders';
import { getCheckout } from './get-checkout';
import { getOrder } from './get-order';
import { getPaymentLinkStatus } from './get-payment-link-status';
import { getProduct } from './get-product';
import { getStoreInfo } from './get-store-info';
import { listProducts } from './list-products';
import { quoteCart } from './quote-cart';
import { requestBuyerDetails } from './request-buyer-details';
import { saveCart } from './save-cart';
import { submitBuyerDetails } from './submit-buyer-details';
import { verifyPayment } from './verify-payment';

export const TOOLS = {
  listProducts,
  getProduct,
  quoteCart,
  requestBuyerDetails,
  submitBuyerDetails,
  createPaymentLink,
  getPaymentLinkStatus,
  verifyPayment,
  cancelPaymentLink,
  getCheckout,
  getOrder,
  findOrders,
  emailOrderLinks,
  saveCart,
  getStoreInfo,
};

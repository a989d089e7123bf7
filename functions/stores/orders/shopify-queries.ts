export const SCOPES = 'query Scopes { currentAppInstallation { accessScopes { handle } } }';

export const DEFINE_ORDER_ID = `mutation DefineOrderId($definition: MetafieldDefinitionInput!) {
  metafieldDefinitionCreate(definition: $definition) { userErrors { code } }
}`;

const CREATED = `fragment Created on Order {
  legacyResourceId name originalTotalPriceSet { shopMoney { amount currencyCode } }
}`;

export const FIND_ORDER = `query FindOrder($customId: UniqueMetafieldValueInput!) {
  orderByIdentifier(identifier: { customId: $customId }) { ...Created }
} ${CREATED}`;

export const CREATE_ORDER = `mutation CreateOrder($order: OrderCreateOrderInput!, $options: OrderCreateOptionsInput) {
  orderCreate(order: $order, options: $options) { order { ...Created } userErrors { code field message } }
} ${CREATED}`;

export const READ_ORDER = `query ReadOrder($id: ID!) {
  order(id: $id) {
    cancelledAt
    totalRefundedSet { shopMoney { amount currencyCode } }
    fulfillments(first: 50) {
      legacyResourceId status deliveredAt
      trackingInfo(first: 1) { company number url }
      fulfillmentLineItems(first: 50) { nodes { quantity lineItem { customAttributes { key value } } } }
    }
  }
}`;

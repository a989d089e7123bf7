// Sized so that a page of 50 products asks for about 500 of the 1,000 points that one query may cost.
const VARIANTS = `fragment Variants on ProductVariantConnection {
  nodes {
    legacyResourceId title sku price availableForSale inventoryPolicy sellableOnlineQuantity taxable
    inventoryItem { tracked harmonizedSystemCode measurement { weight { unit value } } }
    selectedOptions { name value }
    media(first: 1) { nodes { preview { image { url } } } }
  }
  pageInfo { hasNextPage endCursor }
}`;

const PRODUCT = `fragment Fields on Product {
  id legacyResourceId title descriptionHtml productType vendor tags status publishedAt
  requiresSellingPlan hasVariantsThatRequiresComponents
  featuredMedia { preview { image { url } } }
  variants(first: 25) { ...Variants }
} ${VARIANTS}`;

export const SHOP = 'query Shop { shop { currencyCode taxesIncluded } }';

export const PRODUCTS = `query Products($first: Int!, $after: String, $filter: String) {
  products(first: $first, after: $after, query: $filter, sortKey: ID) {
    nodes { ...Fields }
    pageInfo { hasNextPage endCursor }
  }
} ${PRODUCT}`;

export const PRODUCTS_BY_ID = `query ProductsById($ids: [ID!]!) { nodes(ids: $ids) { ...Fields } } ${PRODUCT}`;

export const MORE_VARIANTS = `query MoreVariants($id: ID!, $after: String) {
  product(id: $id) { variants(first: 100, after: $after) { ...Variants } }
} ${VARIANTS}`;

export const OWNERS = `query Owners($id: ID!) {
  inventoryItem(id: $id) { variants(first: 50) { nodes { product { legacyResourceId } } } }
}`;

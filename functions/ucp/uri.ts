/** UCP wants RFC 3986, which is stricter than the URLs that browsers take and merchants write. */
export function toUri(url: string | undefined): string | undefined {
  return URL.parse(url ?? '')?.href.replace(/[|^[\]{}`\\]|%(?![\da-f]{2})/gi, encodeURIComponent);
}

/** Does what the upload page's script does, and returns the page that follows. */
export async function sendFile(user, content, fileName = 'products.csv') {
  const csrf = await user.csrf();
  const { uploadId, url, fields } = JSON.parse(
    (await user.post('/console/catalog/upload/form', { csrf })).html,
  );
  const stored = await postToBucket(url, fields, content);
  expect(stored.status).toBe(204);
  return user.post('/console/catalog/upload', { csrf, uploadId, fileName });
}

export function postToBucket(url, fields, content) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...fields, file: new Blob([content]) }))
    body.append(name, value);
  return fetch(url, { method: 'POST', body });
}

/** The page once the ingest function has done its part. */
export async function settled(stack, user, page) {
  const { path } = await page;
  while ((await user.get(`${path}/progress`)).status === 200) await stack.clock.sleep(20);
  await stack.idle();
  return user.get(path);
}

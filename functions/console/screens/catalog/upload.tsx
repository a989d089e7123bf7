import { previewUpload, signUploadForm } from '../../../admin/uploads/start';
import { MAX_FEED_BYTES, MAX_WORKBOOK_BYTES } from '../../../ingestion/formats/limits';
import { originSource } from '../../../platform/html-page';
import { MB } from '../../../platform/limits';
import { Card } from '../../parts/blocks';
import { Form } from '../../parts/form';
import { type ConsoleRequest, field, get, type Page, post, type Redirect, type Route } from '../../route';
import { BACK_TO_CATALOG, UPLOAD_PATH } from './parts';
import { UPLOAD_SCRIPT } from './scripts';
import { CATALOG_STYLE } from './style';

async function uploadPage({ admin }: ConsoleRequest): Promise<Page> {
  const { url } = await signUploadForm(admin);
  const { source } = admin.merchant.catalog;
  const isDelta = source.kind === 'feed' && source.mode === 'delta';
  const body = (
    <>
      <div id="failure" class="notice bad" role="alert" hidden />
      <Card>
        <noscript>Turn on JavaScript to upload a file.</noscript>
        <Form id="upload" action={UPLOAD_PATH} hidden={{ uploadId: '', fileName: '' }}>
          <label class="drop">
            <span class="button primary">Choose a file</span>
            <span class="soft">or drop it here</span>
            <input
              type="file"
              data-limit={MAX_FEED_BYTES}
              data-too-large={`That file is over the limit of ${MAX_FEED_BYTES / MB} MB.`}
            />
          </label>
          <div id="sending" class="stack" role="status" hidden>
            <b />
            <progress aria-label="Sent so far" />
            <button type="button">Cancel</button>
          </div>
        </Form>
        <p>You will see what would change first. Nothing goes on sale until you publish.</p>
      </Card>
      <Card title="Use the file that you already have">
        <p>
          Any Excel or CSV sheet with a name and a price for each product will do. So will an export from
          Shopify, WooCommerce, Magento or BigCommerce, or a Google or Facebook feed.
        </p>
        <p class="soft">
          {isDelta
            ? 'List the products that have changed. The others stay as they are.'
            : 'List everything that you sell: a product that is left out goes off sale.'}{' '}
          Up to {MAX_FEED_BYTES / MB} MB, or {MAX_WORKBOOK_BYTES / MB} MB for Excel.
        </p>
      </Card>
    </>
  );
  const allow = { 'connect-src': ["'self'", ...originSource(url)] };
  return {
    title: 'Upload a file',
    back: BACK_TO_CATALOG,
    body,
    style: CATALOG_STYLE,
    script: UPLOAD_SCRIPT,
    allow,
  };
}

async function uploaded({ admin, form }: ConsoleRequest): Promise<Redirect> {
  const id = await previewUpload(
    admin,
    field(form, 'uploadId') ?? '',
    field(form, 'fileName') ?? 'Your file',
  );
  return { redirect: `${UPLOAD_PATH}/${id}` };
}

export const UPLOAD_ROUTES: Route[] = [
  get(UPLOAD_PATH, 'owner', uploadPage),
  post(UPLOAD_PATH, 'owner', uploaded, uploadPage),
  post(`${UPLOAD_PATH}/form`, 'owner', async ({ admin }) => Response.json(await signUploadForm(admin))),
];

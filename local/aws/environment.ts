import { devNull } from 'node:os';

/**
 * Makes this process ignore the user's AWS variables and profile. An explicit endpoint and credentials are not
 * enough: a FIPS or dual-stack setting would make the SDK refuse the endpoint.
 */
export function ignoreAwsEnvironment(): void {
  for (const name of Object.keys(process.env)) {
    if (name.startsWith('AWS_') && !name.startsWith('AWS_SDK_JS_')) Reflect.deleteProperty(process.env, name);
  }
  Object.assign(process.env, {
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
  });
}

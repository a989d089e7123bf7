import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { createPlainServer } from './plain-server';

await createPlainServer().connect(new StdioServerTransport());

import type { Tool as Descriptor } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { WIDGET_FLAG } from '../functions/mcp/arguments';
import { mountsWidget, openaiKeys, type Tool } from '../functions/mcp/tool';
import { TOOLS } from '../functions/mcp/tools';
import { WIDGET_URI } from '../functions/mcp/widget-resource';
import { ERROR_CODES } from '../functions/platform/errors';

const FAILURE_SCHEMA = {
  type: 'object',
  properties: { ok: { const: false }, errorCode: { enum: ERROR_CODES }, message: { type: 'string' } },
  required: ['ok', 'errorCode', 'message'],
};

// Declared, since a host may check the widget's calls against the schema.
const WIDGET_FLAG_SCHEMA = { type: 'boolean', description: 'Widget only. Leave out.' };

/** Without what would only cost the model tokens, or stop a later release from adding an output field. */
function jsonSchema(schema: z.ZodObject, io: 'input' | 'output'): Record<string, unknown> {
  const { $schema, ...body } = z.toJSONSchema(schema, {
    io,
    override: ({ jsonSchema: node }) => {
      if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
      if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
      if (io === 'output' && node.additionalProperties === false) delete node.additionalProperties;
    },
  });
  return body;
}

function describe(tool: Tool): Descriptor {
  const visibility = tool.widgetOnly ? ['app'] : ['model', 'app'];
  const ui = mountsWidget(tool)
    ? { ui: { resourceUri: WIDGET_URI, visibility }, 'ui/resourceUri': WIDGET_URI }
    : { ui: { visibility } };
  const input = jsonSchema(tool.input, 'input');
  return {
    name: tool.name,
    title: tool.title,
    description: tool.description,
    inputSchema: {
      ...input,
      type: 'object',
      properties: { ...(input.properties as object), [WIDGET_FLAG]: WIDGET_FLAG_SCHEMA },
    },
    // Clients check a failure's envelope against this schema too.
    outputSchema: { type: 'object', anyOf: [jsonSchema(tool.output, 'output'), FAILURE_SCHEMA] },
    annotations: tool.annotations,
    _meta: { ...openaiKeys(tool), ...ui },
  };
}

export const DESCRIPTORS: Descriptor[] = Object.values(TOOLS).map(describe);

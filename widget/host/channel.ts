export interface ToolResult {
  isError?: boolean;
  structuredContent?: Record<string, unknown>;
  content?: { text?: string }[];
  _meta?: Record<string, unknown>;
}

export type DisplayMode = 'inline' | 'fullscreen' | 'pip';

export interface HostContext {
  theme?: string;
  locale?: string;
  displayMode?: DisplayMode;
  availableDisplayModes?: DisplayMode[];
  styles?: { variables?: Record<string, string | undefined> };
  safeAreaInsets?: Record<'top' | 'right' | 'bottom' | 'left', number>;
}

/** What a host has just said. The parts come in any order, and may be repeated. */
export interface News {
  input?: Record<string, unknown>;
  result?: ToolResult;
  context?: HostContext;
  /** It does not say that it can both open links and call tools. */
  isHostLimited?: boolean;
}

/** What both kinds of host can do. */
export interface Channel {
  callTool(name: string, args: object): Promise<ToolResult>;
  /** Rejects if the host refuses. */
  openLink(url: string): Promise<void>;
  sendMessage(text: string): Promise<unknown>;
  requestMode(mode: DisplayMode): Promise<{ mode?: DisplayMode } | undefined>;
  reportHeight(height: number): void;
}

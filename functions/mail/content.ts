/** One part of an email. Every string is plain text, and stays so in the HTML. */
export type Block =
  | string
  | { heading: string }
  /** Short lines that belong together, such as an address. */
  | { lines: string[] }
  /** Labels with their amounts. */
  | { rows: [string, string][]; total?: [string, string] }
  | { button: string; url: string }
  | { link: string; url: string }
  /** Something to type elsewhere, shown large. */
  | { code: string };

export interface EmailContent {
  subject: string;
  /** The first line of the body. */
  title: string;
  blocks: Block[];
  /** Shown above the title, to mark a test order. */
  banner?: string;
  attachments?: { fileName: string; pdf: Uint8Array }[];
}

// The files that a prompt carries.

/** A prompt's attachments travel as base64 in one line of 16 MiB, together with the prompt. */
export const MAX_ATTACHED_BYTES = 10 * 1024 * 1024;
export const MAX_ATTACHMENTS = 100;
export const ATTACHMENTS_TOO_LARGE =
  "A prompt's attachments may have 10 MiB together. Put a larger file where the worker can read it, and name it in the prompt.";

/** A file that belongs to a prompt. */
export interface Attachment {
  /** A label for people and models. It is any text, so never use it as a path. */
  name: string;
  /** Such as `image/png`. */
  mediaType: string;
  data: Uint8Array;
}

/** An attachment as a caller gives it. */
export interface AttachmentInput {
  name: string;
  /** Default: told from the bytes for PNG, JPEG, GIF, WebP, PDF, WAV and UTF-8 text. */
  mediaType?: string;
  /** The bytes, or a text. */
  data: Uint8Array | string;
}

// The bot's end of the stream to the referee.

/** The stream ended with anything but OK. */
export class StreamFailed extends Error {}

/** A Link receives the referee's messages, and takes the bot's replies. */
export interface Link {
  /** The memory into which the fields of Replies are written. */
  readonly replies: Buffer;
  /** The offset in `replies` of the next byte to write. */
  at: number;
  /** Why the stream ended, as soon as that is known. */
  readonly problem: string | undefined;
  /** Whether the stream that brought the last message is gone, so that no reply would arrive. */
  readonly isLost: boolean;

  /**
   * Returns the referee's next message, or undefined when the stream ends with OK. Any other end throws
   * StreamFailed.
   */
  next(): Promise<Uint8Array | undefined>;
  /** Sets how long a reply may be held back while the bot works on other turns. */
  setHoldTime(ms: number): void;
  /** Notes that all that is written is ready to be sent. */
  release(): void;
  /** Sends all that is released, and starts again at the front. */
  rewind(): void;
  /** Sends the rest of a batch's replies, and with `acknowledge` even if there are none. */
  finish(acknowledge: boolean): void;
  /** Ends the stream. No reply is lost even if the event loop never runs again, as when the process exits. */
  close(): void;
}

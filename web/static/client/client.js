// One player's connection.
import { makeFrame, PACKETS } from "./frames.js";
import { Goodbye, Mirror } from "./mirror.js";

export { Goodbye } from "./mirror.js";

/** @import { Handlers } from "./mirror.js" */
/** @import { Value } from "./types.js" */

/**
 * @typedef {object} Options
 * @property {string} name
 * @property {string} secret makes the player the same one next time: take it from newSecret, keep it, and use another for each server
 * @property {string} [ticket] takes the place of the name and the secret; Client.follow sets it
 * @property {string} [locale] the default is en-US
 * @property {Handlers} [handlers]
 * @property {typeof WebSocket} [WebSocket] for Node before 22, which has none
 */

/** A browser's socket cannot be paused, so this bounds the bytes that wait to be taken in. */
const MAX_BACKLOG = 64 * 2 ** 20;

/** Ends a chase between worlds that disagree about where a player is. */
const MAX_REDIRECTS = 8;

export function newSecret() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A mirror that a WebSocket keeps up to date. */
export class Client extends Mirror {
  #socket;
  /** @type {string | URL} */
  #url;
  /** @type {Options} */
  #options;
  /** How often the player has been sent on since they were last in a world. */
  #redirects = 0;
  /** Decompression is asynchronous, so everything that the socket says waits its turn here. */
  #queue = Promise.resolve();
  #backlog = 0;
  #ended = false;
  /** @type {(error: Error | undefined) => void} */
  #settleClosed = () => {};
  /** @type {(client: this) => void} */
  #settleJoined = () => {};

  /** Counts the bytes of the frames that have come. */
  bytes = 0;

  /** Starts to join the server at a ws:// or wss:// URL. @param {string | URL} url @param {Options} options */
  constructor(url, options) {
    super(options.handlers);
    /**
     * Gives why the connection ended: a Goodbye if the server said why, another error, or nothing after close.
     * @type {Promise<Error | undefined>}
     */
    this.closed = new Promise((resolve) => {
      this.#settleClosed = resolve;
    });
    /** Resolves once the player's own entity has come, and rejects if the connection ends first. @type {Promise<this>} */
    this.joined = new Promise((resolve, reject) => {
      this.#settleJoined = resolve;
      this.closed.then((error) => reject(error ?? new Error("the client was closed")));
    });
    this.joined.catch(() => {}); // some callers watch only closed

    this.#url = url;
    this.#options = options;
    const who = options.ticket ? { Ticket: options.ticket } : { Name: options.name, Secret: options.secret };
    const hello = { ...who, Locale: options.locale, Compression: ["deflate-raw"] };
    const socket = new (options.WebSocket ?? WebSocket)(url, "modhost.v1");
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(makeFrame(PACKETS.Hello, new TextEncoder().encode(JSON.stringify(hello))));
    socket.onmessage = ({ data }) => this.#receive(new Uint8Array(data));
    socket.onclose = socket.onerror = () =>
      this.#inTurn(() => this.#end(new Error(this.bytes ? "the connection was lost" : `cannot reach ${url}`)));
  }

  /**
   * Sends an event by its full name, and returns its sequence number. It throws, and sends nothing, if the server would refuse it.
   * Once the connection has ended, messages are dropped.
   * @param {string} name @param {Value} [value]
   */
  send(name, value) {
    const { frame, sequence } = this.message(name, value);
    if (this.#socket.readyState === this.#socket.OPEN) this.#socket.send(frame);
    return sequence;
  }

  /**
   * Returns a client for the world that the player has been sent on to, or nothing. It has the same handlers, and starts
   * with an empty mirror. The secret stays with the server that it was made for, and a secure connection is never left for a plain one.
   * @param {Error | undefined} error what closed gave
   */
  follow(error) {
    const redirects = this.self ? 1 : this.#redirects + 1;
    if (!(error instanceof Goodbye) || !error.next?.Ticket || redirects > MAX_REDIRECTS) return undefined;
    const from = new URL(String(this.#url).replace(/^http/, "ws"));
    if (!URL.canParse(error.next.URL, from)) return undefined;
    const to = new URL(error.next.URL, from);
    if (to.protocol !== "wss:" && to.protocol !== from.protocol) return undefined;
    const client = new Client(to, { ...this.#options, secret: "", ticket: error.next.Ticket, handlers: this.handlers });
    client.#redirects = redirects;
    return client;
  }

  close() {
    this.#end(undefined);
  }

  /** @param {Uint8Array<ArrayBuffer>} frame */
  #receive(frame) {
    this.bytes += frame.length;
    this.#backlog += frame.length;
    if (this.#backlog > MAX_BACKLOG) this.#end(new Error("the client cannot keep up with the server"));
    this.#inTurn(async () => {
      await this.apply(frame);
      this.#backlog -= frame.length;
      if (this.self) this.#settleJoined(this);
    });
  }

  /** @param {() => void | Promise<void>} work */
  #inTurn(work) {
    this.#queue = this.#queue.then(() => (this.#ended ? undefined : work())).catch((error) => this.#end(error));
  }

  /** @param {Error | undefined} error */
  #end(error) {
    this.#ended = true;
    this.#settleClosed(error);
    this.#socket.close();
  }
}

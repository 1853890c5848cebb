import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";

/**
 * A way to some servers that can be cut. While it is cut, all that either side sends is held, and it arrives when the
 * cable is reconnected, even if its sender has hung up by then. So the messages of a node that was cut off really come late.
 */
export class Cable {
  urls: string[] = [];
  readonly #listeners: Server[] = [];
  readonly #sockets = new Set<Socket>();
  #held: (() => void)[] | undefined;
  #lastWords: string | undefined;

  static async to(ports: number[]): Promise<Cable> {
    const cable = new Cable();
    for (const port of ports) {
      const listener = createServer((near) => cable.#join(near, port)).listen(0, "127.0.0.1");
      await once(listener, "listening");
      cable.#listeners.push(listener);
      cable.urls.push(`nats://127.0.0.1:${(listener.address() as AddressInfo).port}`);
    }
    return cable;
  }

  cut(): void {
    this.#held ??= [];
  }

  /** Cuts it as soon as this text has gone through. */
  cutAfter(text: string): void {
    this.#lastWords = text;
  }

  reconnect(): void {
    const held = this.#held ?? [];
    this.#lastWords = undefined;
    this.#held = undefined;
    for (const pass of held) pass();
  }

  close(): void {
    for (const listener of this.#listeners) listener.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #join(near: Socket, port: number): void {
    const far = connect(port, "127.0.0.1");
    this.#carry(near, far);
    this.#carry(far, near);
  }

  #carry(from: Socket, to: Socket): void {
    const pass = (act: () => unknown): void => void (this.#held === undefined ? act() : this.#held.push(act));
    this.#sockets.add(from.setNoDelay(true));
    from.on("error", () => {});
    from.on("data", (bytes: Buffer) => {
      pass(() => to.write(bytes));
      if (this.#lastWords !== undefined && bytes.includes(this.#lastWords)) this.cut();
    });
    from.on("close", () => {
      this.#sockets.delete(from);
      pass(() => to.end());
    });
  }
}

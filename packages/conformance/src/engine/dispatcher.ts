/** A function for each fact that a rule cares about. `Facts` maps the name of a fact to its fields. */
export type Handlers<Facts> = { readonly [Name in keyof Facts]?: (fact: Facts[Name]) => void };

/** Passes each fact from a suite's trackers to the handlers for it, in the order in which they were added. */
export class FactDispatcher<Facts> {
  readonly #handlers: { [Name in keyof Facts]?: ((fact: Facts[Name]) => void)[] } = {};

  add(handlers: Handlers<Facts>): void {
    for (const name in handlers) {
      const handler = handlers[name];
      if (handler !== undefined) this.#handlers[name] = [...(this.#handlers[name] ?? []), handler];
    }
  }

  readonly emit = <Name extends keyof Facts>(name: Name, fact: Facts[Name]): void => {
    for (const handle of this.#handlers[name] ?? []) handle(fact);
  };
}

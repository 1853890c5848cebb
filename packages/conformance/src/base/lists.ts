/** A broken peer must not make the judge's lists grow without end. */
const MAX_LISTED = 64;

export function pushBounded<Item>(list: Item[], item: Item, limit: number = MAX_LISTED): void {
  if (list.push(item) > limit) list.shift();
}

export function remove<Item>(list: Item[], item: Item): void {
  const index = list.indexOf(item);
  if (index !== -1) list.splice(index, 1);
}

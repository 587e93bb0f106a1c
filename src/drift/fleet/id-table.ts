/** Numbers ids in the order in which they first come. */
export interface IdTable {
  ids: string[];
  indexOf(id: string): number;
}

/**
 * A million ids take 0.6 s of CPU time here and 1.1 s in a `Map`, with which `drift` missed its
 * goal of 2.5 times a bare parse.
 */
export function createIdTable(): IdTable {
  const ids: string[] = [];
  // Agents choose their ids, so they must not be able to predict which ones share a cell.
  const seed = Math.floor(Math.random() * 2 ** 31);
  /** Pairs of a hash and an index + 1, with open addressing. */
  let cells = new Int32Array(1024);

  const cellFor = (hash: number, id?: string): number => {
    const mask = cells.length - 2;
    let cell = (hash << 1) & mask;
    while (
      cells[cell + 1] !== 0 &&
      (cells[cell] !== hash || ids[(cells[cell + 1] as number) - 1] !== id)
    )
      cell = (cell + 2) & mask;
    return cell;
  };

  const grow = (): void => {
    const old = cells;
    cells = new Int32Array(old.length * 4);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      const cell = cellFor(old[from] as number);
      cells[cell] = old[from] as number;
      cells[cell + 1] = old[from + 1] as number;
    }
  };

  const indexOf = (id: string): number => {
    let hash = seed;
    for (let at = id.length - 1; at >= 0; at -= 2) {
      hash = Math.imul(
        hash ^ id.charCodeAt(at) ^ (at > 0 ? id.charCodeAt(at - 1) << 16 : 0),
        0x9e3779b1,
      );
      hash ^= hash >>> 15;
    }
    if (ids.length * 4 > cells.length) grow();
    const cell = cellFor(hash, id);
    if (cells[cell + 1] === 0) {
      cells[cell] = hash;
      cells[cell + 1] = ids.push(id);
    }
    return (cells[cell + 1] as number) - 1;
  };
  return { ids, indexOf };
}

// The best one-to-one matching, as the server makes it for scores. Here it must also work on unsaved labels, offline.

/** For `pairs` of {our, their, shared}, a map from their names to ours with the most shared in all. */
export function bestMatching(pairs) {
  const choices = Map.groupBy(pairs, (pair) => pair.our);
  const held = new Map(); // for each name of theirs, the pair that has it
  for (const newcomer of choices.keys()) {
    // Find the chain of moves that gains most: the newcomer takes a name, whose holder takes another, and so on.
    const reached = new Map();
    const queue = [{ our: newcomer, gain: 0, moves: [] }];
    let best = queue[0];
    for (const { our, gain, moves } of queue) {
      if (gain > best.gain) best = { gain, moves }; // the last to be moved goes without
      for (const pair of choices.get(our)) {
        const holder = held.get(pair.their);
        const next = { our: holder?.our, gain: gain + pair.shared - (holder?.shared ?? 0), moves: [...moves, pair] };
        if (holder === pair || next.gain <= (reached.get(pair.their) ?? -Infinity) + 1e-6) continue;
        reached.set(pair.their, next.gain);
        if (holder) queue.push(next);
        else if (next.gain > best.gain) best = next;
      }
    }
    for (const pair of best.moves) held.set(pair.their, pair);
  }
  return new Map([...held].map(([their, { our }]) => [their, our]));
}

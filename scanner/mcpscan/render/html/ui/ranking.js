// Puts what deserves attention at the top.

// `concerns` gives an item's numbers or flags, the weightiest first. Equal items keep their order.
export function worstFirst(items, concerns) {
  const compare = (a, b) => b.rank.map((value, index) => value - a.rank[index]).find(Boolean) ?? 0;
  return items.map((item) => ({ item, rank: concerns(item) })).sort(compare).map(({ item }) => item);
}

// The target's path around a forecast's origin, as prices.

import { day, duration } from "../../format.js";

const INDEX_AT_ORIGIN = 100;

/** The last `rows` prices up to the origin, as known to the forecast. Returns become an index. */
export async function pricesBefore(api, target, { origin, as_of }, rows) {
  const from = day(Date.parse(origin) - duration(rows, target.frequency));
  const prices = await readPrices(api, target, { as_of, from, to: origin });
  const recent = prices.slice(-rows - 1);
  return target.kind === "price" ? recent : rebased(recent, INDEX_AT_ORIGIN / recent.at(-1).price);
}

/** The origin and up to `rows` prices after it, as known today, starting from `start`. */
export async function pricesAfter(api, target, { origin }, rows, start) {
  const to = day(Date.parse(origin) + duration(rows, target.frequency));
  const prices = await readPrices(api, target, { from: origin, to });
  if (prices[0]?.date !== origin) return [];
  // A split since then has changed every price, but no ratio.
  return rebased(prices.slice(0, rows + 1), start / prices[0].price);
}

const rebased = (prices, factor) =>
  prices.map(({ date, price }) => ({ date, price: price * factor }));

async function readPrices(api, { id, kind, unit }, query) {
  const observations = await api.list("observations", { series: id, ...query });
  let price = 1;
  return observations.map(({ date, value }) => {
    price = kind === "price" ? value : price * (1 + value / (unit === "percent" ? 100 : 1));
    return { date, price };
  });
}

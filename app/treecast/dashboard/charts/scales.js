// From values to pixels, and where an axis has its ticks.

import { DAY, day } from "../format.js";

/** Everything is halved first, since the distance between two finite values may overflow. */
export function linear([low, high], [start, end]) {
  return (value) => start + ((value / 2 - low / 2) / (high / 2 - low / 2)) * (end - start);
}

/** The least and greatest of the known values, apart by more than nothing, plus a margin. */
export function extent(values, margin = 0) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  if (low > high) return [0, 1];
  const room = low < high ? high * margin - low * margin : Math.abs(low) / 100 || 0.001;
  return [Math.max(low - room, -Number.MAX_VALUE), Math.min(high + room, Number.MAX_VALUE)];
}

/** About `count` round values. */
function roundValues([low, high], count) {
  const rough = high / count - low / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power * 1.4 >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const length = Math.min(Math.floor(high / step) - first + 1, 3 * count);
  return Array.from({ length }, (_, index) => (first + index) * step);
}

/** An axis is `{domain, ticks(count)}`, and a tick is `[value, label]`. */
export const numberAxis = (domain, format) => ({
  domain,
  ticks: (count) => roundValues(domain, count).map((value) => [value, format(value)]),
});

export function timeAxis(first, last) {
  const domain = first < last ? [first, last] : [first - DAY, last + DAY];
  return { domain, ticks: (count) => timeTicks(domain, count) };
}

function timeTicks([first, last], count) {
  const days = (last - first) / DAY / count;
  if (days < 20) {
    const step = Math.ceil(days * 1.3) * DAY;
    const length = Math.floor((last - first) / step) + 1;
    return Array.from({ length }, (_, index) => [first + index * step, day(first + index * step)]);
  }
  const months = [1, 3, 6, 12, 24, 60, 120, 240, 600, 1200].find((n) => n * 36 >= days) ?? 6000;
  const ticks = [];
  let month = Math.floor((new Date(first).getUTCFullYear() * 12) / months) * months;
  for (let time; (time = Date.UTC(Math.floor(month / 12), month % 12)) <= last; month += months) {
    if (time >= first) ticks.push([time, day(time).slice(0, months < 12 ? 7 : 4)]);
  }
  return ticks;
}

// Numbers, dates and counts as text. What is unknown is a dash.

const UNKNOWN = "–";
export const DAY = 86_400_000;

const PERIODS = {
  daily: { noun: "day", days: 1.5 },
  weekly: { noun: "week", days: 7 },
  monthly: { noun: "month", days: 31 },
  quarterly: { noun: "quarter", days: 92 },
  annual: { noun: "year", days: 366 },
};

function formatter(options) {
  const { format } = new Intl.NumberFormat("en-US", { signDisplay: "negative", ...options });
  return (value) => (Number.isFinite(value) ? format(value).replaceAll("-", "−") : UNKNOWN);
}

const places = (digits) => ({ minimumFractionDigits: digits, maximumFractionDigits: digits });
const plain = formatter({ maximumSignificantDigits: 6 });
const scientific = formatter({ notation: "scientific", maximumSignificantDigits: 4 });

export const change = formatter({ style: "percent", signDisplay: "exceptZero", ...places(2) });
export const fineChange = formatter({ style: "percent", signDisplay: "exceptZero", ...places(3) });
export const percent = formatter({ style: "percent", ...places(2) });
export const share = formatter({ style: "percent", ...places(1) });
export const roundPercent = formatter({ style: "percent", maximumSignificantDigits: 4 });
export const ratio = formatter(places(3));
export const tenths = formatter(places(1));
export const whole = formatter(places(0));

export function number(value) {
  const size = Math.abs(value);
  return size >= 1e12 || (size > 0 && size < 1e-6) ? scientific(value) : plain(value);
}

export const span = (bounds, format = change) =>
  bounds ? bounds.map((bound) => format(bound)).join(" to ") : UNKNOWN;

export const range = ({ lower, upper }) => span([lower, upper]);

export const text = (value) => value ?? UNKNOWN;

export const count = (n, one, many = `${one}s`) => `${whole(n)} ${n === 1 ? one : many}`;

/** A horizon in the target's own periods, such as "21 days". */
export const periods = (n, frequency) => count(n, PERIODS[frequency]?.noun ?? "row");

/** Roughly how many milliseconds `n` rows take, erring on the long side. */
export const duration = (n, frequency) => (n * PERIODS[frequency].days + 10) * DAY;

export const day = (time) => new Date(time).toISOString().slice(0, 10);

export const instant = (iso) => `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;

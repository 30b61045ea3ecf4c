// Which signal the target was attached to, over time: a lane for each that led most.

import { path } from "../../api.js";
import { shorten } from "../../charts/canvas.js";
import { plot } from "../../charts/plot.js";
import { timeAxis } from "../../charts/scales.js";
import { svg } from "../../dom.js";
import { DAY, day, whole } from "../../format.js";
import { periodChooser } from "../../widgets/periods.js";
import { empty } from "../../widgets/states.js";

const LANES = 10;
const LANE_HEIGHT = 22;
const OTHERS = "all others";

export async function timelineView(api, { model, horizon }, as_of, replay) {
  const { attachments } = await api.compute(path`models/${model}/diagnostics`, { horizon, as_of });
  const runs = attachments
    .map((run, index) => ({
      ...run,
      start: Date.parse(run.from),
      end:
        index + 1 < attachments.length
          ? Date.parse(attachments[index + 1].from)
          : Date.parse(run.to) + DAY,
    }))
    .filter(({ signal }) => signal !== null);
  if (!runs.length) return empty("No signal has led yet");
  return periodChooser(5, runs.at(-1).end, (start) => timelineChart(runs, start, replay));
}

function timelineChart(allRuns, from, replay) {
  const last = allRuns.at(-1).end;
  const first = Math.max(allRuns[0].start, from);
  const runs = allRuns
    .filter(({ end }) => end > first)
    .map((run) => ({ ...run, start: Math.max(run.start, first) }));
  const lanes = lanesOf(runs);
  const height = (lane) => lanes.length - 0.5 - lane;

  const marks = (toX, toY) =>
    lanes.map(({ name, own }, lane) => {
      const stroke = ({ start, end }) =>
        `M${toX(start).toFixed(1)},${toY(height(lane))}h${Math.max(toX(end) - toX(start), 0.6).toFixed(1)}`;
      return svg(`path.runs.${name === OTHERS ? "faint" : "accent"}`, {
        d: own.map(stroke).join(""),
      });
    });
  const ticks = (_, width) =>
    lanes.map(({ name, length }, lane) => [
      height(lane),
      `${shorten(name, Math.min(200, width / 3.5))} · ${whole((100 * length) / (last - first))}%`,
    ]);

  const positions = Array.from({ length: (last - first) / DAY }, (_, index) => first + index * DAY);
  function read(index) {
    const run = runs.find(({ start, end }) => start <= positions[index] && positions[index] < end);
    return [
      day(positions[index]),
      ["Led by", run?.signal ?? "no signal"],
      run && ["Spell", `${run.from} to ${run.to}`],
    ];
  }
  function pick(index) {
    replay(day(positions[index]));
    scrollTo(0, 0);
  }
  return plot({
    description: `The signals that led most often: ${lanes.map(({ name }) => name).join(", ")}`,
    height: lanes.length * LANE_HEIGHT + 32,
    x: timeAxis(first, last),
    y: { domain: [0, lanes.length], ticks },
    marks,
    cursor: { positions, read, pick },
  });
}

function lanesOf(runs) {
  const lane = (name, own) => ({
    name,
    own,
    length: own.reduce((sum, run) => sum + run.end - run.start, 0),
  });
  const lanes = [...Map.groupBy(runs, ({ signal }) => signal)]
    .map(([name, own]) => lane(name, own))
    .sort((a, b) => b.length - a.length);
  if (lanes.length <= LANES + 1) return lanes;
  return [
    ...lanes.slice(0, LANES),
    lane(
      OTHERS,
      lanes.slice(LANES).flatMap(({ own }) => own),
    ),
  ];
}

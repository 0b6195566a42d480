import { utcDay } from "../lib/format";
import { words } from "../lib/words";
import { type Figures, OUTCOMES, outcomes } from "./model";

const t = words({
  nothing: ["Nothing in this period", "这段时间没有记录"],
});

const present = (figures: Figures) => OUTCOMES.filter((outcome) => figures[outcome] > 0);
const inWords = (figures: Figures) =>
  present(figures)
    .map((outcome) => `${outcomes[outcome]} ${figures[outcome]}`)
    .join(", ");

function segments(figures: Figures) {
  return present(figures).map((outcome) => (
    <i data-outcome={outcome} style={{ flexGrow: figures[outcome] }} />
  ));
}

export function Legend({ of }: { of: Figures }) {
  return (
    <ul class="legend row meta">
      {present(of).map((outcome) => (
        <li>
          <i data-outcome={outcome} />
          {outcomes[outcome]} <b>{of[outcome].toLocaleString()}</b>
        </li>
      ))}
    </ul>
  );
}

export function Bar({ of, most }: { of: Figures; most: number }) {
  return (
    <div
      class="bar"
      role="img"
      aria-label={inWords(of)}
      title={inWords(of)}
      style={{ width: `${(100 * of.attempted) / most}%` }}
    >
      {segments(of)}
    </div>
  );
}

/** The least round number that is at least `most`, and whose half is whole. */
function ceilingOver(most: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(most - 1, 1)));
  return [2, 4, 6, 8, 10].map((step) => step * unit).find((top) => top >= most) ?? most;
}

export function Columns({ days }: { days: { day: string; figures: Figures }[] }) {
  const busy = days.filter(({ figures }) => figures.attempted > 0);
  const top = ceilingOver(Math.max(0, ...busy.map(({ figures }) => figures.attempted)));
  const describe = ({ day, figures }: (typeof days)[number]) =>
    `${utcDay(day)}: ${inWords(figures) || "0"}`;
  return (
    <div
      class="chart meta"
      data-empty={busy.length === 0 || undefined}
      role="img"
      aria-label={busy.map(describe).join("; ") || t.nothing}
    >
      <div class="scale">
        {[top, top / 2, 0].map((mark) => (
          <span>{mark.toLocaleString()}</span>
        ))}
      </div>
      <div class="columns">
        {days.map((one) => (
          <div title={describe(one)}>
            <div style={{ height: `${(100 * one.figures.attempted) / top}%` }}>
              {segments(one.figures)}
            </div>
          </div>
        ))}
        {busy.length === 0 && <p>{t.nothing}</p>}
      </div>
      <div class="days">
        {[days[0], days[days.length >> 1], days.at(-1)].map(
          (one) => one && <span>{utcDay(one.day)}</span>,
        )}
      </div>
    </div>
  );
}

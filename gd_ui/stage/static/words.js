// The verdict, the numbers at this step, the legend and the race table. Python wrote every sentence.

import { cssColour, element, refill, setText } from "./dom.js";
import { inFileUnits } from "./models.js";
import { format } from "./scene.js";

const swatch = (shape, colour) =>
  element("span", { class: `dl-swatch dl-${shape}`, style: { color: cssColour(colour) } });
const entry = ({ shape, colour, label }) => element("li", {}, shape ? swatch(shape, colour) : "", label);
const lineOf = ({ series }) => (series.dashed ? "dashed" : "line");
const heading = (message) => message.split(":")[0];

export class Words {
  constructor(stage) {
    this.stage = stage;
    [this.lead, this.rest] = [element("strong"), element("span")];
    this.fixes = element("div", { class: "dl-fixes" });
    const sentence = element("p", { role: "status", "aria-atomic": "true" }, this.lead, this.rest);
    this.verdict = element("div", { class: "dl-verdict" }, sentence, this.fixes);
    this.numbers = element("div", { class: "dl-numbers" });
    this.legend = element("ul", { class: "dl-legend", "aria-label": "Legend" });
    this.readout = element("div", { class: "dl-readout" }, this.numbers, this.legend);
    this.table = element("div", { class: "dl-table", tabindex: 0, role: "region", "aria-label": "The race" });
  }

  say(message, outcome, fixes = []) {
    const lead = message.includes(": ") ? `${heading(message)}:` : "";
    setText(this.lead, lead);
    setText(this.rest, message.slice(lead.length));
    this.verdict.dataset.outcome = outcome;
    const offered = this.stage.accepts("fix") ? fixes : [];
    refill(this.fixes, offered.join(), () =>
      offered.map((fix) => element("button", { type: "button", onclick: () => this.stage.fix(fix) }, fix)),
    );
  }

  show({ scene, tracks, ghost }) {
    const [main] = tracks;
    if (main.verdict)
      this.say(main.verdict.message, main.verdict.good ? "converges" : main.verdict.outcome, main.verdict.fixes);
    else this.say(main.series.captions[main.row] + main.series.caveats[main.get("caveat")], "slow");
    this.showNumbers(scene, main);
    this.showLegend(scene, tracks, ghost);
    this.table.hidden = !scene.table;
    this.numbers.hidden = Boolean(scene.table);
    if (scene.table) this.showTable(tracks);
  }

  showNumbers({ readout, weights }, main) {
    const digits = (name) => (name.endsWith("accuracy") ? 3 : weights ? 5 : 4);
    const lines = readout.map((line) => [
      line.replace(/\{(\w+)\}/g, (_, name) => format(main.get(name), digits(name))),
      "",
    ]);
    const converted = weights?.names.length ? inFileUnits({ weights }, main) : [];
    converted.forEach((value, index) => {
      const text = `${index ? "" : "in the file's units: "}${weights.names[index]} = ${format(value, 5)}`;
      lines.push([
        text,
        weights.optimum.length ? `★ ${format(weights.optimum[index], 5)}` : "",
        weights.meanings[index],
      ]);
    });
    this.numbers.classList.toggle("dl-many", lines.length > 6);
    refill(this.numbers, lines.length, () => lines.map(() => element("span", {}, element("span"), element("small"))));
    lines.forEach(([text, best, meaning], index) => {
      const chip = this.numbers.children[index];
      setText(chip.firstChild, text);
      setText(chip.lastChild, best);
      chip.title = meaning ?? "";
    });
  }

  showLegend(scene, tracks, ghost) {
    const describe = (track) => {
      const { label, remarks, follows, colour } = track.series;
      const rate =
        track.verdict && tracks.some(({ series }) => series.verdicts && !series.follows)
          ? `λ = ${format(track.rate, 6)}`
          : "";
      const remark =
        remarks?.[track.lane] ?? (track.verdict && !follows ? heading(track.verdict.message).toLowerCase() : "");
      const name = [label, rate].filter(Boolean).join(", ") || "path";
      return { shape: lineOf(track), colour, label: remark ? `${name}: ${remark}` : name };
    };
    const runs = scene.table || !tracks[0].verdict ? [] : tracks.map(describe);
    const before = ghost ? [{ shape: "line dl-ghost", colour: "@faint", label: "before" }] : [];
    const entries = [...runs, ...before, ...scene.legend];
    refill(this.legend, JSON.stringify(entries), () => entries.map(entry));
  }

  showTable(tracks) {
    const cells = (tag, texts) => element("tr", {}, ...texts.map((text) => element(tag, {}, text)));
    const titles = ["Run", "λ", "Steps to converge", "Final loss", "Verdict"];
    refill(this.table, tracks.map((track) => track.series.colour + track.series.label).join(), () => {
      const name = (track) => element("span", {}, swatch(lineOf(track), track.series.colour), track.series.label);
      const rows = tracks.map((track) => cells("td", [name(track), "", "", "", ""]));
      return [element("table", {}, element("thead", {}, cells("th", titles)), element("tbody", {}, ...rows))];
    });
    tracks.forEach((track, index) => {
      const { arrival, exact, message } = track.verdict;
      const row = this.table.querySelector("tbody").rows[index];
      const texts = [
        format(track.rate, 6) + (track.series.follows ? " (slider)" : ""),
        arrival === null ? "–" : `${exact ? "" : "≤ "}${arrival}`,
        format(track.get("value", track.last)),
        heading(message),
      ];
      texts.forEach((text, column) => setText(row.cells[column + 1], text));
      row.title = message;
    });
  }
}

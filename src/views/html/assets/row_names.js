// How the rows of one grouping are told apart: on the page, and in links that outlive the report.
import { data } from "./data.js";
import { byText, hashOf, shortPaths } from "./names.js";

/** Rows that are alike in all but their order can be known again only in a report of the same stacks. */
const fingerprint = hashOf(data.profiles.map(({ stacks }) => stacks.length + stacks.slice(-16)).join()).toString(36);

/** @param {Row} row */
const placeOf = ({ name, file, lib }) =>
  [file, lib].filter((part) => !name.startsWith(part)).join(" in ").replaceAll("\n", " ");

export class RowNames {
  /** @param {Row[]} rows */
  constructor(rows) {
    this.rows = rows;
    this.byName = byText(rows, (row) => row.name);
    this.files = shortPaths(rows.map((row) => row.file));
    this.hashes = new Uint32Array(rows.length);
  }

  /** @param {Row} row */
  namesakesOf(row) {
    return this.byName.get(row.name) ?? [];
  }

  /**
   * Its place among those of the same name, file and library, from 1; 0 if there is no other.
   * @param {Row} row
   */
  twinNumber(row) {
    const twins = this.namesakesOf(row).filter(({ file, lib }) => file === row.file && lib === row.lib);
    return twins.length > 1 ? twins.indexOf(row) + 1 : 0;
  }

  /** @param {Row} row */
  shortFile(row) {
    return this.files.get(row.file) ?? "";
  }

  /**
   * What sets it apart from its namesakes; empty if it has none.
   * @param {Row} row
   */
  qualifier(row) {
    const namesakes = this.namesakesOf(row);
    const twin = this.twinNumber(row);
    return [
      namesakes.some(({ file }) => file !== row.file) && (this.shortFile(row) || "no file"),
      namesakes.some(({ file, lib }) => file === row.file && lib !== row.lib) && (row.lib || "no library"),
      twin && `#${twin}`,
    ].filter(Boolean).join(" ");
  }

  /**
   * For the URL: its name, and on a last line where it is.
   * @param {Row} row
   */
  idOf(row) {
    const twin = this.twinNumber(row);
    const place = placeOf(row) + (twin ? `\t${twin}.${fingerprint}` : "");
    return place || !/^[^\n]+$/.test(row.name) ? `${row.name}\n${place}` : row.name;
  }

  /**
   * The row that a link means. If the link was made for another report, `doubt` may say why there is none, or why it
   * may be another.
   * @param {string} id
   * @returns {{row?: Row, doubt?: string}}
   */
  find(id) {
    if (id === "") return {};
    const name = id.replace(/\n[^\n]*$/, "");
    const namesakes = this.byName.get(name) ?? [];
    const place = id.slice(name.length + 1).replace(/\t\d+\.\w+$/, "");
    const row = namesakes.find((each) => placeOf(each) === place && this.idOf(each) === id);
    if (row) return { row };
    const sought = place ? `${name} (${place})` : name;
    if (namesakes.length === 0) return { doubt: `${sought} is not in this report.` };
    if (namesakes.length > 1) return { doubt: `${sought} is gone, or is one of ${namesakes.length} with that name.` };
    const [only] = namesakes;
    const isSame = place === "" || place === placeOf(only);
    return { row: only, doubt: isSame ? undefined : `${sought} is not in this report; the only one of that name is shown.` };
  }

  /**
   * The same in any report that has the row.
   * @param {number} key
   */
  hashAt(key) {
    const row = this.rows[key];
    return (this.hashes[key] ||= hashOf(this.namesakesOf(row).length > 1 ? row.name + placeOf(row) : row.name));
  }
}

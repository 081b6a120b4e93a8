"""Writes the workbook that XlsxReaderTest reads. Needs XlsxWriter."""

from pathlib import Path

import xlsxwriter

FILE = Path(__file__).resolve().parents[2] / "bundles/cuspid.io/src_test/cuspid/io/cases.xlsx"

if __name__ == "__main__":
    with xlsxwriter.Workbook(FILE) as book:
        notes, data, old = (book.add_worksheet(name) for name in ("Notes", "Data", "Old"))
        notes.write_row("A1", ["case", "remark"])
        old.write_row("A1", ["case", "overjet_mm"])
        old.hide()
        data.merge_range("B1:D1", "Spring clinic")
        data.write_row("B3", ["case", "overjet_mm", "lips_competent"])
        data.write_row("B4", ["Zoë ", None, True, None, "a remark in the margin"])
        data.write_formula("C4", "=0.7*5", None, 3.5000000000000004)
        data.write_row("B6", [7, -2])
        data.write_row("B7", ["007", None, "no"])

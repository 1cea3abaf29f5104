"""The same orders in each format that Crossfoot reads."""

import csv
import json
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path
from xml.sax.saxutils import escape

from bench import data

SOURCES = {
    "CSV": "orders.csv",
    "gzipped CSV": "orders.csv.gz",
    "UTF-16 TSV": "orders.tsv",
    "CSV with a title and a total": "report.csv",
    "JSON": "orders.json",
    "JSON Lines": "orders.jsonl",
    "Excel": "orders.xlsx",
    "Parquet": "orders.parquet",
    "DuckDB": "orders.duckdb",
    "SQLite": "orders.sqlite",
}
COPIES = """
CREATE TABLE brief AS SELECT order_id, order_date, region, product, channel, quantity, revenue FROM flat;
COPY brief TO 'FOLDER/orders.csv';
COPY brief TO 'FOLDER/orders.csv.gz';
COPY brief TO 'FOLDER/orders.tsv' (DELIMITER '\t');
COPY brief TO 'FOLDER/orders.parquet';
COPY (SELECT 'Total', NULL, NULL, NULL, NULL, sum(quantity), sum(revenue) FROM brief) TO 'FOLDER/total' (HEADER false);
ATTACH 'FOLDER/orders.duckdb' AS stored;
CREATE TABLE stored.orders AS FROM brief;
"""
OFFICE = "http://schemas.openxmlformats.org"


def number_or_text(cell: str) -> int | float | str:
    return int(cell) if cell.isdigit() else float(cell) if cell.replace(".", "").isdigit() else cell


def write_workbook(file: Path, rows: list[list[int | float | str]]) -> None:
    def cell(place: str, value: int | float | str) -> str:
        if isinstance(value, str):
            return f'<c r="{place}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f'<c r="{place}"><v>{value}</v></c>'

    def relationship(kind: str, target: str) -> str:
        return (
            f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship Id="rId1" '
            f'Type="{OFFICE}/officeDocument/2006/relationships/{kind}" Target="{target}"/></Relationships>'
        )

    def row(line: int, values: list[int | float | str]) -> str:
        cells = "".join(cell(f"{chr(ord('A') + column)}{line}", value) for column, value in enumerate(values))
        return f'<row r="{line}">{cells}</row>'

    sheet = "".join(row(line, values) for line, values in enumerate(rows, 1))
    namespaces = f'xmlns="{OFFICE}/spreadsheetml/2006/main" xmlns:r="{OFFICE}/officeDocument/2006/relationships"'
    sheets = '<sheets><sheet name="orders" sheetId="1" r:id="rId1"/></sheets>'
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("_rels/.rels", relationship("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/workbook.xml", f"<workbook {namespaces}>{sheets}</workbook>")
        book.writestr("xl/_rels/workbook.xml.rels", relationship("worksheet", "worksheets/sheet1.xml"))
        book.writestr("xl/worksheets/sheet1.xml", f"<worksheet {namespaces}><sheetData>{sheet}</sheetData></worksheet>")


def convert(folder: Path) -> None:
    """Writes the formats that DuckDB cannot without an extension."""
    text = (folder / "orders.csv").read_text()
    (folder / "report.csv").write_text(f"Orders report\n\n{text}{(folder / 'total').read_text()}")
    (folder / "orders.tsv").write_text((folder / "orders.tsv").read_text(), encoding="utf-16")
    header, *rows = [[number_or_text(cell) for cell in row] for row in csv.reader(text.splitlines())]
    records = [json.dumps(dict(zip(header, row, strict=True))) for row in rows]
    (folder / "orders.jsonl").write_text("\n".join(records))
    (folder / "orders.json").write_text(f"[{','.join(records)}]")
    write_workbook(folder / "orders.xlsx", [header, *rows])
    with closing(sqlite3.connect(folder / "orders.sqlite")) as database, database:
        database.execute(f"CREATE TABLE orders ({', '.join(map(str, header))})")
        database.executemany(f"INSERT INTO orders VALUES ({', '.join('?' * len(header))})", rows)


def in_every_format(rows: int) -> Path:
    return data.made(f"formats-{rows}", data.star_sql(rows) + COPIES, then=convert)

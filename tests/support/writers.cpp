#include "support/writers.h"

#include <sqlite3.h>
#include <unicode/ucnv.h>
#include <zip.h>
#include <zlib.h>

#include "backend/workbench.h"

namespace crossfoot::test {

std::string encoded(const std::string& utf8, const std::string& encoding) {
  std::string bytes(4 * utf8.size() + 8, '\0');
  UErrorCode status = U_ZERO_ERROR;
  bytes.resize(ucnv_convert(encoding.c_str(), "UTF-8", bytes.data(), static_cast<int>(bytes.size()), utf8.data(),
                            static_cast<int>(utf8.size()), &status));
  return bytes;
}

std::string gzipped(const std::string& bytes) {
  const Sandbox sandbox;
  gzFile file = gzopen((sandbox.data() / "gz").c_str(), "wb");
  gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
  gzclose(file);
  return read_file(sandbox.data() / "gz");
}

std::string text_cell(const std::string& text) {
  return text.empty() ? "<c/>"
                      : fmt(R"(<c t="inlineStr"><is><t xml:space="preserve">{}</t></is></c>)",
                            replaced(replaced(text, "&", "&amp;"), "<", "&lt;"));
}

std::string number_cell(const std::string& number, Style style) {
  return fmt(R"(<c s="{}"><v>{}</v></c>)", static_cast<int>(style), number);
}

std::string workbook(const std::vector<Worksheet>& sheets, bool from_1904) {
  const std::string type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  Files parts = {
      {"xl/sharedStrings.xml", "<sst><si><r><t>No</t></r><r><t>rth</t></r></si></sst>"},
      {"xl/styles.xml",
       R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]d\-mmm\-yy;@"/><numFmt numFmtId="165" formatCode="#,##0.00\ [$€-407]"/>)"
       R"(<numFmt numFmtId="166" formatCode="0.0 &quot;days&quot;"/><numFmt numFmtId="167" formatCode="00000"/></numFmts><cellXfs><xf numFmtId="0"/>)"
       R"(<xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="9"/><xf numFmtId="165"/><xf numFmtId="166"/><xf numFmtId="167"/><xf numFmtId="22"/></cellXfs></styleSheet>)"}};
  std::string entries;
  std::string links = fmt(
      R"(<Relationship Id="t" Type="{0}/sharedStrings" Target="sharedStrings.xml"/><Relationship Id="s" Type="{0}/styles" Target="/xl/styles.xml"/>)",
      type);
  for (const Worksheet& sheet : sheets) {
    const auto nth = &sheet - sheets.data();
    entries += fmt(R"(<sheet name="{}" r:id="r{}"{}/>)", sheet.name, nth, sheet.hidden ? R"( state="hidden")" : "");
    links += fmt(R"(<Relationship Id="r{0}" Type="{1}/worksheet" Target="worksheets/{0}.xml"/>)", nth, type);
    std::string rows;
    for (const Strings& row : sheet.rows) rows += "<row>" + join(row, "") + "</row>";
    parts[fmt("xl/worksheets/{}.xml", nth)] =
        fmt("<worksheet><sheetData>{}</sheetData>{}</worksheet>", rows, sheet.after_rows);
  }
  parts["xl/workbook.xml"] = fmt(R"(<workbook xmlns:r="{}"><workbookPr date1904="{}"/><sheets>{}</sheets></workbook>)",
                                 type, from_1904, entries);
  parts["xl/_rels/workbook.xml.rels"] = "<Relationships>" + links + "</Relationships>";

  const Sandbox sandbox;
  zip_t* archive = zip_open((sandbox.data() / "zip").c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, xml] : parts)
    zip_file_add(archive, name.c_str(), zip_source_buffer(archive, xml.data(), xml.size(), 0), 0);
  zip_close(archive);
  return read_file(sandbox.data() / "zip");
}

void write_sqlite(const fs::path& file, const std::string& statements) {
  sqlite3* database = nullptr;
  sqlite3_open(file.c_str(), &database);
  EXPECT_EQ(sqlite3_exec(database, statements.c_str(), nullptr, nullptr, nullptr), SQLITE_OK)
      << sqlite3_errmsg(database);
  sqlite3_close(database);
}

void run_duckdb(const Sandbox& sandbox, const Strings& statements) {
  auto bench = must(backend::Workbench::open(sandbox.home()));
  for (const std::string& statement : statements)
    must(bench.query(replaced(statement, "$DATA", sandbox.data().string())));
}

}  // namespace crossfoot::test

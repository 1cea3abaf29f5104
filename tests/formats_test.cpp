// Workbooks, JSON, Parquet and databases, and what is inferred from a table.
#include <ranges>

#include "core/enums.h"
#include "support/writers.h"

namespace crossfoot::test {
namespace {

Strings texts(const Strings& cells) { return cells | std::views::transform(text_cell) | std::ranges::to<Strings>(); }

TEST(Workbooks, ReadDatesFormulasAndFormatsAsTheSheetShowsThem) {
  const Worksheet sheet{
      "Trips",
      {texts({"date", "zone", "amount", "rate", "duration", "code"}),
       {number_cell("45720", short_date), R"(<c t="s"><v>0</v></c>)",
        R"(<c s="4"><f>0.1+0.2</f><v>0.30000000000000004</v></c>)", number_cell("0.07", percent),
        number_cell("2.5", days_unit), number_cell("7", padded_code)},
       {number_cell("45748", custom_date), R"(<c t="str"><f>"So"&amp;"uth"</f><v>South</v></c>)",
        number_cell("1E3", euros), number_cell("0.13", percent), number_cell("1.5", days_unit),
        number_cell("12", padded_code)},
       {number_cell("45748.75", date_and_time), text_cell("South"), R"(<c t="e"><f>1/0</f><v>#DIV/0!</v></c>)"}}};
  const auto session = Sandbox({{"book.xlsx", workbook({sheet})}}).open();
  EXPECT_EQ(answer(session, "amount by month"), "2025-03-01 0.3; 2025-04-01 1000");
  EXPECT_EQ(answer(session, "number of trips by zone"), "South 2; North 1");
  EXPECT_EQ(answer(session, "average rate and average duration by code"), "00012 0.13 1.5; 00007 0.07 2.5; - - -");
  EXPECT_HAS(ask(session, "total amount").text(), "€1,000.30");
  EXPECT_HAS(ask(session, "total amount").text(), "(row 4)");
  EXPECT_EQ(answer(Sandbox({{"book.xlsx", workbook({sheet}, true)}}).open(), "earliest date"), "2029-03-05T00:00:00");
}

TEST(Workbooks, EachVisibleSheetIsATable) {
  const Worksheet ships{
      "Ships", {{}, {"<c/>", text_cell("ship id"), text_cell("flag")}, {"<c/>", number_cell("1"), text_cell("Malta")}}};
  const Worksheet trips{"Trips",
                        {texts({"zone", "ship id", "fare"}),
                         {text_cell("West"), number_cell("1"), number_cell("5")},
                         {"<c/>", number_cell("1"), number_cell("2")}},
                        R"(<mergeCells><mergeCell ref="A2:A3"/></mergeCells>)"};
  const auto session =
      Sandbox({{"book.xlsx", workbook({ships, trips, {"Blank"}, {"Old", trips.rows, "", true}})}}).open();
  EXPECT_EQ(answer(session, "fare by flag and zone"), "Malta West 7");
  EXPECT_HAS(changes(session), "\"Old\" of book.xlsx is hidden");
}

TEST(JsonFiles, OfEveryUsualShapeGiveOneTable) {
  for (const char* json :
       {R"([{"zone": "West", "amount": 1.5}, {"amount": "2", "zone": "East", "extra": [1]}])",
        "{\"zone\": \"West\", \"amount\": 1.5}\n\n{\"zone\": \"East\", \"amount\": 2}\n",
        R"({"count": 2, "data": {"items": [{"zone": "West", "amount": 1.5}, {"zone": "East", "amount": 2}]}})",
        R"({"zone": ["West", "East"], "amount": [1.5, 2]})",
        R"({"zone": {"0": "West", "1": "East"}, "amount": {"0": 1.5, "1": 2}})",
        R"([{"ship": {"zone": "West"}, "amount": 15e-1}, {"ship": {"zone": "East"}, "amount": 2}])"}) {
    EXPECT_EQ(answer(Sandbox({{"t.json", json}}).open(), "amount by zone"), "East 2; West 1.5") << json;
  }
  EXPECT_EQ(answer(Sandbox({{"t.json", R"([{"date": "03-04-2025", "amount": 1}])"}}).open(), "amount by month"),
            "AMBIGUOUS");
  EXPECT_HAS(Sandbox({{"t.json", "[1, 2]"}}).refusal(), "no records");
}

TEST(JsonFiles, OfADataFrameGiveOneTable) {
  for (const char* json : {R"({"columns": ["zone", "amount"], "index": [0, 1], "data": [["West", 1.5], ["East", 2]]})",
                           R"({"a": {"zone": "West", "amount": 1.5}, "b": {"zone": "East", "amount": 2}})"}) {
    EXPECT_EQ(answer(Sandbox(Files{{"t.json", json}}).open(), "amount by zone"), "East 2; West 1.5") << json;
  }
}

TEST(StoredNumbers, HaveOneReadingWhateverTheTextBesideThem) {
  const Worksheet sheet{"Sheet1",
                        {texts({"price", "amount"}),
                         {text_cell("1,50"), number_cell("1.125")},
                         {text_cell("2,75"), number_cell("2.375")}}};
  for (const Files& files :
       {Files{{"t.xlsx", workbook({sheet})}},
        Files{{"t.json", R"([{"price": "1,50", "amount": 1.125}, {"price": "2,75", "amount": 2.375}])"}}}) {
    EXPECT_EQ(answer(Sandbox(files).open(), "total amount and total price"), "3.5 4.25");
  }
}

TEST(Parquet, KeepsItsTypes) {
  const Sandbox sandbox;
  run_duckdb(sandbox, {"COPY (FROM (VALUES ('2025-03-04', 1.10::DECIMAL(30, 2), 0.1::FLOAT, {'zone': 'West'}, "
                       "3::UTINYINT, TIMESTAMPTZ '2025-03-31 23:30:00-05'), "
                       "('2025-04-04', 2.20, 'NaN', {'zone': ' west'}, 4, NULL)) AS t(date, amount, rate, ship, "
                       "quantity, paid_at)) TO '$DATA/a[1].parquet'"});
  const auto session = sandbox.open();
  EXPECT_EQ(answer(session, "amount and rate and quantity by zone"), "West 3.3 0.1 7");
  EXPECT_EQ(answer(session, "amount in April 2025"), "2.2");
  EXPECT_EQ(answer(session, "amount where paid at is in April 2025"), "1.1");
}

constexpr auto schema =
    "CREATE TABLE vessel (code INTEGER PRIMARY KEY, flag TEXT); INSERT INTO vessel VALUES (1, 'Malta'), (2, 'Italy'); "
    "CREATE TABLE trip (carrier INTEGER REFERENCES vessel(code), fare DOUBLE); INSERT INTO trip VALUES (1, 5.5), (1, "
    "2), (NULL, 1); CREATE VIEW v AS SELECT 1";

TEST(Databases, GiveTheirDeclaredJoinsAndAreNotTouched) {
  const Sandbox sqlite;
  write_sqlite(sqlite.data() / "a #1.db", fmt("PRAGMA journal_mode = WAL; {}", schema));
  const Sandbox duckdb;
  Strings statements{"ATTACH '$DATA/a.db' AS a", "USE a"};
  for (const std::string_view statement : split(schema, ';')) statements.emplace_back(statement);
  run_duckdb(duckdb, statements);
  for (const Sandbox* sandbox : {&sqlite, &duckdb}) {
    const fs::path file = *fs::directory_iterator(sandbox->data());
    const std::string before = read_file(file);
    const auto session = sandbox->open();
    EXPECT_EQ(answer(session, "fare by flag"), "Malta 7.5; - 1");
    EXPECT_HAS(changes(session), "is a view");
    EXPECT_TRUE(read_file(file) == before);
    EXPECT_EQ(std::ranges::distance(fs::directory_iterator(sandbox->data())), 1);
  }
}

TEST(WorkingCopies, OfAKilledRunAreClearedAndThoseInUseAreNot) {
  const Sandbox sandbox(Files{{"t.csv.gz", gzipped("amount\n1\n")}});
  const auto running = sandbox.open();
  const fs::path cache = sandbox.home() / "cache";
  const fs::path in_use = *fs::directory_iterator(cache);
  fs::create_directory(cache / "crossfoot-load-killed");
  for (const fs::path& folder : {in_use, cache / "crossfoot-load-killed"})
    fs::last_write_time(folder, fs::file_time_type::clock::now() - std::chrono::hours(1));
  EXPECT_EQ(answer(sandbox.open(), "total amount"), "1");
  EXPECT_EQ(std::vector<fs::path>(fs::directory_iterator(cache), {}), std::vector{in_use});
}

TEST(Inference, JoinsNeedAUniqueKeyAndValuesThatMatch) {
  const auto joins = [](const std::string& ships) {
    return Sandbox({{"ships.csv", ships}, {"trips.csv", "id,ship_id,fare\n1,1,5\n2,2,6\n3,2,7\n"}})
        .open()
        .model()
        .joins.size();
  };
  EXPECT_EQ(joins("id,flag\n1,Malta\n2,Italy\n"), 1);
  EXPECT_EQ(joins("ShipID,flag\n1,Malta\n2,Italy\n"), 1);
  EXPECT_EQ(joins("id,flag\n1,Malta\n2,Italy\n2,Spain\n"), 0);
  EXPECT_EQ(joins("id,flag\n8,Malta\n9,Italy\n"), 0);
  EXPECT_EQ(Sandbox({{"a.csv", "start date,cost\n2025-01-01,1\n2025-01-02,2\n"},
                     {"b.csv", "fare,start date\n1,2025-01-01\n2,2025-01-01\n"}})
                .open()
                .model()
                .joins.size(),
            0);
}

TEST(Inference, GivesEachColumnItsRole) {
  std::string csv =
      "trip_no,depot,fare,unit_cost,fuel,year,sailed_on,is_late,remark,zone,reach,skipper,DOB,email opens\n";
  for (int i = 0; i < 50; ++i) {
    csv +=
        fmt("{0},{1},{0}.5,{0}.25,{0}.75,{2},2025-01-{3},{4},remark {0},z{1},u{0}@example.org,Maria "
            "Holt{5},1980-01-{3},{0}\n",
            i + 1, i % 4, 2000 + i % 9, 10 + i % 9, i % 2, i % 2 == 0 ? "" : "e");
  }
  const auto session = Sandbox({{"trips.csv", csv}}).open();
  Strings roles;
  for (const catalog::Field* field : session.model().fields_of("trips"))
    roles.push_back(field->personal != catalog::Personal::no ? "personal"
                    : field->role_is_guess                   ? "unsure"
                                                             : std::string(name_of(field->role)));
  EXPECT_EQ(join(roles, " "),
            "identifier unsure additive non_additive unsure time time flag free_text dimension personal personal "
            "personal unsure");
  EXPECT_EQ(session.model().entities[0].key, "trips.trip_no");
  EXPECT_EQ(session.model().entities[0].event_time, "trips.sailed_on");
  EXPECT_EQ(answer(session, "fare by remark"), "UNRESOLVED");
}

TEST(Inference, ATableOfLinesNamedOrdersCountsOrders) {
  EXPECT_EQ(answer(Sandbox({{"orders.csv", "order_id,amount\n1,5\n1,6\n2,7\n"}}).open(), "how many orders"), "2");
}

}  // namespace
}  // namespace crossfoot::test

// Text files as people save them, one fault at a time.
#include <set>

#include "support/writers.h"

namespace crossfoot::test {
namespace {

std::string by_zone(const std::string& csv) { return answer(csv, "amount by zone"); }
std::string total(const std::string& csv) { return answer(csv, "total amount"); }
std::string text_of(const std::string& csv, const char* question) {
  return ask(Sandbox({{"records.csv", csv}}).open(), question).text();
}
std::string refusal(const std::string& csv) { return Sandbox({{"records.csv", csv}}).refusal(); }

TEST(SavedFiles, RowsAboveTheTableAreNotData) {
  for (const char* above :
       {"Report 2025\n", "Report 2025,\n,\n", "Exported by,Finance\n\n", "Account:,4471\nDate:,2025-03-04\n", "sep=,\n",
        "# made by a script\n", "\n\n", "Report,Sales\nPeriod,March\n", "\"Sales, by zone\"\n"}) {
    EXPECT_EQ(by_zone(fmt("{}zone,amount\nWest,20\nEast,10\n", above)), "West 20; East 10") << above;
  }
}

TEST(SavedFiles, RowsBelowTheTableAreNotData) {
  for (const char* below :
       {"Total,35\n", "GRAND TOTAL:,35\n", ",\nSource: ledger,\n", "\nPrinted in March\n", "Total,35\nAverage,11.67\n",
        "(3 rows affected)\n", "All,35\n", "zone,amount\n", ",\n,\n"}) {
    const std::string csv = fmt("zone,amount\nWest,20\nEast,10\nWest,5\n{}", below);
    EXPECT_EQ(answer(csv, "amount and number of rows by zone"), "West 25 2; East 10 1") << below;
  }
}

TEST(SavedFiles, SubtotalsAreNotData) {
  EXPECT_EQ(total("zone,item,amount\nWest,a,1\nWest,b,2\nWest Total,,3\nEast,a,7\nEast Total,,7\nGrand Total,,10\n"),
            "10");
  EXPECT_EQ(total("zone,item,amount\nWest,a,1\nWest,b,2\nWest,Subtotal,3\nEast,a,7\nEast,Subtotal,7\n"), "10");
  EXPECT_EQ(total("zone,amount\nTotal,30\nWest,20\nEast,10\n"), "30");
  EXPECT_EQ(total("zone,amount\nWest,20.25\nEast,10.10\n,30.35\n"), "30.35");
  EXPECT_EQ(total("zone,amount\nWest,333.3\nEast,333.3\nMid,333.3\nTotal,1000.0\n"), "999.9");
  // A row with an id of its own is not dropped for adding up by chance.
  EXPECT_EQ(total("zone,amount,trip id\nWest,1,1\nWest,2,2\nWest,3,3\nWest,4,4\n,,5\n,10,6\n"), "AMBIGUOUS");
}

TEST(SavedFiles, RowsThatOnlyLookLikeTotalsAreData) {
  EXPECT_EQ(total("item,amount\nRope,5\nTotal Gym,9\nAll Purpose Flour,2\n"), "16");
  EXPECT_EQ(total("rating,amount\nGood,5\nPoor,2\nAverage,9\n"), "16");
  EXPECT_EQ(by_zone("zone,amount\nWest,20\nEast,10\n,7\nMid,\n"), "West 20; East 10; - 7; Mid -");
}

TEST(SavedFiles, AChanceMatchDoesNotMakeATotal) {
  EXPECT_EQ(total("ticket,qty,amount\nDay,1,50\nWeekend,1,90\nAll Access,2,400\nChild,3,60\n"), "600");
  EXPECT_EQ(total("ticket,amount\nDay,5\nAll Access,9\nDay,4\nChild,5\nAll Access,23\n"), "46");
  EXPECT_EQ(total("date,plan,qty,amount\n2025-01-01,Basic,1,10\n2025-01-02,Total,1,45\n2025-01-03,Basic,2,20\n"),
            "AMBIGUOUS");
  EXPECT_EQ(total("date,payee,note,amount\n2025-01-01,Shop,x,10\n2025-01-03,TOTAL,,41\n2025-01-04,Cafe,y,3\n"),
            "AMBIGUOUS");
  EXPECT_EQ(answer("port,fare,trip id\nOslo,5,1\nCork,7,2\n,,3\nBari,1,4\n", "how many rows"), "4");
  EXPECT_EQ(total("who,amount\nAnn,10\nBob,12\n\nMax,7\n"), "AMBIGUOUS");
}

TEST(SavedFiles, TotalsUnderOtherNamesAreNeverCountedUnasked) {
  for (const char* label : {"Grand Total (3 records)", "Total(USD)", "2025 Total Sales"})
    EXPECT_EQ(total(fmt("zone,amount\nN,100\nS,255\nE,30\n{},385\n", label)), "385") << label;
  EXPECT_EQ(total("date,item,amount\n2025-01-01,a,15\n2025-01-02,b,20\n,,35\n2025-01-08,a,20\n2025-01-09,b,30\n,,50\n"),
            "85");
  EXPECT_EQ(total("date,item,amount\n2025-01-01,a,15.25\n2025-01-02,b,20\nTRAILER,2,35.25\n"), "35.25");
  EXPECT_EQ(total("month,amount\nJan,101\nFeb,12\nMar,14\nQ1,127\nApr,1\nYTD,128\n"), "128");
  for (const char* csv :
       {"item,price,amount\nA,10,20\nB,30,30\n,Subtotal,50\n,VAT 20%,10\n,Total due,60\n",
        "area,amount\nThe country,600\nA,100\nB,200\nC,300\n",
        "date,item,amount\n2025-01-01,a,20\n2025-01-02,b,30\n2025-01-03,c,1\n,Subtotal,51\n,VAT,10\n,Total due,61\n",
        "date,item,amount\n2025-01-01,Opening balance,1000\n2025-01-02,b,80\n2025-01-03,c,5\n"}) {
    EXPECT_EQ(total(csv), "AMBIGUOUS") << csv;
  }
  EXPECT_HAS(join(ask(Sandbox(Files{{"t.csv", "zone,amount\nN,1\nS,2\nTotal,3\n"}}).open(), "total amount")
                      .planned()
                      ->assumptions,
                  ""),
             "1 total row left out (line 4)");
}

TEST(SavedFiles, LabelsWrittenOncePerGroup) {
  EXPECT_EQ(
      by_zone("zone,item,amount\nEast,A,10\n,B,20\nEast Total,,30\nWest,A,5\n,B,7\nWest Total,,12\nGrand Total,,42\n"),
      "East 30; West 12");
  const Sandbox sandbox(Files{{"t.csv", "zone,item,amount\nEast,A,10\n,B,20\n,C,1\nWest,A,5\n,B,7\n"}});
  EXPECT_EQ(answer(sandbox.open(), "amount by zone"), "AMBIGUOUS");
  EXPECT_EQ(answer(sandbox.open(), "total amount"), "43");
  EXPECT_EQ(answer(sandbox.open({{"blanks", "same-as-above"}}), "amount by zone"), "East 31; West 12");
}

TEST(SavedFiles, WhatOnlyLooksLikeAMonthStaysText) {
  EXPECT_EQ(answer("year,amount\n2009-10,1\n2010-11,2\n", "amount by year"), "2010-11 2; 2009-10 1");
  EXPECT_EQ(answer("date,amount\nJan-15,1\nJan-16,2\nJan-17,2\nFeb-01,4\n", "amount in 2016"), "UNRESOLVED");
}

TEST(SavedFiles, OutputOfOtherPrograms) {
  EXPECT_EQ(by_zone("\"zone\"\t\"amount\"\n\"1\"\t\"West\"\t20\n\"2\"\t\"East\"\t10\n"), "West 20; East 10");
  EXPECT_EQ(by_zone("zone|amount\n----|------\nWest|20\nEast|10\n"), "West 20; East 10");
}

TEST(SavedFiles, OneFileOfAFolderDoesNotSpeakForAnother) {
  EXPECT_EQ(
      answer(
          Sandbox({{"us.csv", "item,amount\na,1.250\nb,2.500\n"}, {"de.csv", "item;amount\na;1,50\nb;2,25\n"}}).open(),
          "total amount"),
      "AMBIGUOUS");
  EXPECT_HAS(Sandbox({{"jan.csv", "item,amount\na,1\n"},
                      {"feb.csv", "item,amount\nb,2\n"},
                      {"all.csv", "item,amount\na,1\nb,2\n"}})
                 .refusal(),
             "all.csv holds the rows of the other files");
}

TEST(SavedFiles, ATotalThatDoesNotAddUpIsAskedAbout) {
  const Sandbox sandbox(Files{{"oil.csv", "company,amount\nShell,20\nEni,10\nTotal,14\n"}});
  EXPECT_HAS(ask(sandbox.open(), "total amount").text(), "line 4");
  EXPECT_EQ(answer(sandbox.open({{"totals", "keep"}}), "sum of amount"), "44");
  EXPECT_EQ(answer(sandbox.open({{"oil", "leave-out"}}), "sum of amount"), "30");
}

TEST(SavedFiles, ASecondTableIsNeverAddedToTheFirst) {
  EXPECT_HAS(refusal("zone,amount\nWest,20\nEast,10\n\nSummary\nkind,sum of it\nAll zones,30\n"),
             "line 6 starts a second table");
  EXPECT_EQ(total("zone,amount\nWest,20\nEast,10\n\nRow count:,2\nSource:,ledger\n"), "30");
}

TEST(SavedFiles, Headers) {
  EXPECT_EQ(by_zone("zone,amount\n,EUR\nWest,20\nEast,10\n"), "West 20; East 10");
  EXPECT_EQ(by_zone("Where,Figures,\nzone,quantity,amount\nWest,1,20\nEast,2,10\n"), "West 20; East 10");
  EXPECT_EQ(
      answer(",Plan,,Actual,\nzone,units,amount,units,amount\nWest,1,20,2,30\nEast,1,10,3,5\n", "total actual amount"),
      "35");
  EXPECT_EQ(answer("amount,amount\n1,10\n2,20\n", "total amount 2"), "30");
  EXPECT_EQ(by_zone(",zone,amount,\n0,West,20,\n1,East,10,\n"), "West 20; East 10");
  EXPECT_EQ(answer("West,20\nEast,10\n", "total column 2"), "30");
  EXPECT_EQ(by_zone("№,#,zone,rowid,amount\n1,1,West,5,20\n2,2,East,6,10\n"), "West 20; East 10");
  EXPECT_EQ(answer("zone,city\nWest,Cork\nWest,Vigo\nEast,Riga\n", "number of rows by zone"), "West 2; East 1");
}

TEST(SavedFiles, RaggedRows) {
  EXPECT_EQ(by_zone("zone,amount,note\nWest,20\nEast,10,ok,,\n"), "West 20; East 10");
  EXPECT_EQ(by_zone("zone,amount\nWest,20,checked\nEast,10\n"), "West 20; East 10");
  EXPECT_HAS(refusal("zone,amount\nEast,10\n\nWest,1,250\n"), "line 4 has more cells than the header");
  EXPECT_HAS(refusal("zone,amount\nEast,10\nWest, upper,5\nMid,2\n"), "line 3 has more cells than the header");
}

TEST(SavedFiles, Quotes) {
  EXPECT_EQ(total("item,amount\n\"a\n\nb\",1\n5\" nail,2\n\"say \"\"hi\"\"\",4\n"), "7");
  EXPECT_EQ(total("item,amount\n\"say \\\"hi\\\"\",4\nb,1\n"), "5");
  EXPECT_EQ(total("item\tamount\n\"Big\" box\t4\nb\t1\n"), "5");
  EXPECT_HAS(refusal("item,amount\na,1\n\"b,2\nc,3\n"), "line 3 is never closed");
}

TEST(SavedFiles, AColumnWithTwoReadingsIsAskedAboutAndTheRestAnswered) {
  const Sandbox sandbox(
      Files{{"t.csv", "date;zone;amount;quantity\n03/04/2025;West;1.250;1\n05/06/2025;East;2.500;2\n"}});
  EXPECT_EQ(answer(sandbox.open(), "quantity by zone"), "East 2; West 1");
  for (const char* question :
       {"total amount", "quantity by month", "quantity in 2025", "quantity where amount is over 2"})
    EXPECT_EQ(answer(sandbox.open(), question), "AMBIGUOUS") << question;
  const workflow::Turn turn = ask(sandbox.open(), "total amount");
  EXPECT_EQ(answer(sandbox.open(turn.options.at(0).settings), "total amount"), "3.75");
  EXPECT_EQ(answer(sandbox.open(turn.options.at(1).settings), "total amount"), "3750");
  EXPECT_NE(sandbox.open(turn.options[0].settings).model().version,
            sandbox.open(turn.options[1].settings).model().version);
}

TEST(SavedFiles, OneCellOrANeighbourSettlesAColumn) {
  EXPECT_EQ(total("zone;amount\nWest;1.250\nEast;7,5\n"), "1257.5");
  EXPECT_EQ(total("rate;amount\n0,5;1.250\n1,5;2.000\n"), "3250");
  EXPECT_EQ(total("zone,amount\nWest,1.250\nEast,2.500\n"), "3.75");
  EXPECT_EQ(total("amount\n1,5\n2,25\n"), "3.75");
  EXPECT_EQ(answer("date,amount\n03/04/2025,1\n13/04/2025,2\n", "amount in April 2025"), "3");
  EXPECT_EQ(answer("date,amount\n03/04/2025,1\n13/04/2025,2\n04/13/2025,2\n", "amount in April 2025"), "AMBIGUOUS");
}

TEST(SavedFiles, MarksAreMissingOnlyAmongNumbersAndCodesKeepTheirZeros) {
  EXPECT_EQ(by_zone("zone,amount\nNA,5\n-,3\nNA,N/A\nEU,-\nEU,1\n"), "NA 5; - 3; EU 1");
  EXPECT_EQ(by_zone("zone,amount\n007,5\n7,3\n"), "007 5; 7 3");
  EXPECT_EQ(total("zone,amount\nWest,000120\nEast,000005\n"), "125");
}

TEST(SavedFiles, MoneyIsExact) {
  EXPECT_HAS(text_of("amount\n90071992547409.93\n0.01\n0.10\n0.20\n", "total amount"), "90,071,992,547,410.24");
}

TEST(SavedFiles, LabelsThatDifferInCaseOrPaddingAreOne) {
  EXPECT_EQ(
      by_zone("zone,amount\nwest ,1\nWEST,2\nWest,4\n\u00a0West,8\nSa\u0303o  Paulo,1\nSão Paulo,2\nSão Paulo,2\n"),
      "West 15; São Paulo 5");
  EXPECT_EQ(answer("ticket id,amount\naB,1\nAb,2\n", "how many tickets"), "2");
}

TEST(SavedFiles, CellsThatDoNotFitAreNamedInEachAnswerThatTheyAffect) {
  const std::string csv =
      "Title\nzone,amount,quantity\n\"We\nst\",5,1\n\nEast,about 7,1\nEast,2,1\nMid,#DIV/0!,1\nMid,1,1\n";
  EXPECT_HAS(text_of(csv, "total amount"),
             "is 8. This rests on the 3 of 5 rows that have a value for amount. In the source, 2 cells of amount are "
             "not numbers, and count as missing (line 6 and line 8).");
  EXPECT_HAS(text_of(csv, "quantity where amount is over 1"), "line 6");
  EXPECT_LACKS(text_of(csv, "total quantity"), "line");
  EXPECT_EQ(total("zone,amount\nWest,5 kg\nEast,300 g\n"), "UNRESOLVED");
}

TEST(SavedFiles, DatesWrittenAsNumbers) {
  for (const char* date : {"45720", "20250304", "1741089600", "1741089600000"})
    EXPECT_EQ(answer(fmt("date,amount\n{},5\n", date), "amount on 4 March 2025"), "5") << date;
  EXPECT_EQ(total("amount\n45720\n45721\n"), "91441");
}

TEST(SavedFiles, Encodings) {
  for (const char* encoding : {"windows-1252", "UTF-16", "UTF-16LE", "UTF-32"}) {
    EXPECT_EQ(by_zone(encoded("zone,amount\r\nZürich,€20\r\nMálaga,€10\r\n", encoding)), "Zürich 20; Málaga 10")
        << encoding;
  }
  const std::string polish = encoded("zone,amount\nŁódź,20\n", "windows-1250");
  EXPECT_EQ(answer(Sandbox({{"t.csv", polish}}).open({{"encoding", "windows-1250"}}), "amount by zone"), "Łódź 20");
  const std::string japanese = "zone,amount\n" + join(Strings(30, "とうきょうの東京支店,1\n"), "");
  EXPECT_EQ(by_zone(encoded(japanese, "Shift_JIS")), "とうきょうの東京支店 30");
}

TEST(SavedFiles, ADamagedGzipIsRefused) {
  const std::string whole = gzipped("zone,amount\n" + join(Strings(500, "West,1\nEast,2\n"), ""));
  EXPECT_EQ(answer(Sandbox({{"t.csv.gz", whole}}).open(), "total amount"), "1500");
  EXPECT_HAS(Sandbox({{"t.csv.gz", whole.substr(0, whole.size() - 12)}}).refusal(), "cut short");
}

TEST(SavedFiles, FilesWithOneHeaderAreOneTable) {
  const auto session = Sandbox({{"trips-2025-01.csv", "zone,amount\nWest,1\nTotal,1\n"},
                                {"trips-2025-02.csv", "Amount;Zone\n2,5;west\n4;East\n"},
                                {"trips-2025-02 (1).csv", "Amount;Zone\n2,5;west\n4;East\n"},
                                {"readme.txt", "notes"}})
                           .open();
  EXPECT_EQ(answer(session, "amount and number of trips by zone"), "East 4 1; West 3.5 2");
  EXPECT_HAS(changes(session), "is a copy of");
  EXPECT_HAS(changes(session), "line 3 of trips-2025-01.csv");
}

TEST(SavedFiles, TablesThatOthersPointAtStayApart) {
  const auto session = Sandbox({{"ships.csv", "id,name\n1,Aurora\n"},
                                {"ports.csv", "id,name\n1,Oslo\n"},
                                {"trips.csv", "ship_id,port_id,fare\n1,1,5\n1,1,2\n"}})
                           .open();
  EXPECT_EQ(answer(session, "fare by ship and port"), "Aurora Oslo 7");
}

TEST(SavedFiles, PeriodsAcrossColumnsAreTime) {
  const std::string months =
      "zone,budget,Jan,Feb,Mar,Q1,Total\nWest,100,1,2,3,6,6\nEast,50,10,,30,40,40\nTotal,150,11,2,33,46,46\n";
  const auto undated = Sandbox({{"sales.csv", months}}).open();
  EXPECT_EQ(answer(undated, "sales by month"), "January 11; February 2; March 33");
  EXPECT_EQ(answer(undated, "sales and budget by zone"), "East 40 50; West 6 100");
  EXPECT_EQ(answer(undated, "West sales in Feb"), "2");
  const auto dated = Sandbox({{"sales 2025.csv", months}}).open();
  EXPECT_EQ(answer(dated, "sales in Q1 2025"), "46");
  EXPECT_EQ(answer(dated, "sales on 1 March 2025"), "UNRESOLVED");
  EXPECT_EQ(answer("zone,2023,2024\nWest,1,2\nEast,10,20\n", "amount by year"), "2023 11; 2024 22");
  EXPECT_EQ(answer("zone,Cost 2023,Cost 2024\nWest,1,2\nEast,10,20\n", "total 2024 cost"), "22");
  EXPECT_EQ(answer("zone,Jan-25,Feb-25\nWest,1,2\nEast,10,20\n", "monthly value"), "2025-01-01 11; 2025-02-01 22");
}

TEST(SavedFiles, ALargeCleanFileIsReadOnceAndReportsProgress) {
  const auto is_read_twice = [](const std::string& last_line) {
    const Sandbox sandbox(Files{{"t.csv", "Title\n\ndate,zone,amount\n" +
                                              join(Strings(110'000, "2025-01-13,\"We\nst\",1.5\n"), "") + last_line}});
    workflow::SessionOptions options = sandbox.options();
    std::set<std::string> tasks;
    options.progress = [&](std::string_view task, double) { tasks.emplace(task); };
    EXPECT_EQ(answer(must(workflow::Session::open(options)), "total amount"), "165000");
    EXPECT_TRUE(tasks.contains("Profiling t"));
    return tasks.contains("Checking t.csv");
  };
  EXPECT_FALSE(is_read_twice(""));
  EXPECT_TRUE(is_read_twice(",Total,165000\n"));
}

// Longer than the first rows that a large file's formats are guessed from.
TEST(SavedFiles, TypesComeFromEveryRow) {
  const std::string start =
      "Title\n\ndate,zone,code,amount,late\n" + join(Strings(40'000, "13/01/2025,West,7,1,\n"), "");
  EXPECT_EQ(total(start), "40000");
  EXPECT_EQ(total(start + "13/01/2025,West,7,0.4,\n"), "40000.4");
  EXPECT_EQ(total(start + "13/01/2025,West,7,12345678901234.5,\n"), "1.234567894e+13");
  EXPECT_EQ(total(start + "Total,,,40000,\n"), "40000");
  EXPECT_EQ(total(start + ",,,40000,\n"), "40000");
  EXPECT_EQ(total(start + "13/01/2025,West,7,2\n"), "40002");
  EXPECT_EQ(by_zone(start + "13/01/2025, West,7,1,\n"), "West 40001");
  EXPECT_EQ(answer(start + "13/01/2025,West,007,1,\n", "amount by code"), "7 40000; 007 1");
  EXPECT_EQ(answer(start + "13/01/2025,West,7,1,2.5\n", "total late"), "2.5");
  EXPECT_EQ(answer(start + "13/01/2025 10:30,West,7,1,\n", "amount by hour"), "0 40000; 10 1");
  EXPECT_HAS(text_of(start + "13/01/2025,West,7,lots,\n", "total amount"), "line 40004");
  EXPECT_HAS(refusal(start + "13/01/2025,\"West,7,1,\n13/01/2025,West,7,1,\n"), "is never closed");
  EXPECT_EQ(answer("date,amount\n" + join(Strings(40'000, "02/01/2025,1\n"), "") + "13/01/2025,1\n",
                   "amount in January 2025"),
            "40001");
}

}  // namespace
}  // namespace crossfoot::test

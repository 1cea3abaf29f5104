// Names, values, verbs and adjectives, on small tables of their own.
#include <algorithm>

#include "support/fixtures.h"
#include "support/writers.h"

namespace crossfoot::test {
namespace {

const workflow::Session& harbour() {
  static const Sandbox sandbox(Files{{"Pilot.csv",
                                      "PilotID,PltName,Country,Sex,BirthDate,HeightCm,AnnualSalary\n1,Kite,Denmark,F,"
                                      "1970-02-01,170,50\n2,Wren,Norway,M,1990-05-01,190,70\n"
                                      "3,Tern,Denmark,M,1980-01-01,180,90\n"},
                                     {"port.csv", "port_id,name,state\n1,Galveston,TX\n2,Tampa,FL\n3,Mobile,AL\n"},
                                     {"voyage.csv",
                                      "voyage_id,PilotID,origin_port_id,destination_port_id,departure_date,arrival_"
                                      "date,cargo_wt_kg,num_of_crew,is_insured\n"
                                      "1,1,1,2,2025-01-30,2025-02-02,10,3,yes\n2,1,2,1,2025-02-10,2025-02-12,200,4,"
                                      "no\n3,2,1,2,2025-03-01,,3000,5,no\n"},
                                     {"crossfoot.yaml", R"(version: 1
entities:
  pilot: {key: pilot_id, label: plt_name, fields: {plt_name: {personal: "no"}, birth_date: {personal: "no"}}}
  voyage:
    time: departure_date
    joins: {pilot_id: pilot.pilot_id, origin_port_id: port.port_id, destination_port_id: port.port_id}
)"}});
  static const workflow::Session session = sandbox.open();
  return session;
}

void expect_answers(const Files& cases) {
  for (const auto& [question, expected] : cases) EXPECT_EQ(answer(harbour(), question), expected) << question;
}

TEST(Names, AreFoundInAnyStyleOrderOrLength) {
  expect_answers({{"total cargo weight", "3210"},
                  {"total weight of cargo", "3210"},
                  {"total crew", "12"},
                  {"total crew count", "12"},
                  {"average height", "180"},
                  {"average salary", "70"},
                  {"earliest date of birth", "1970-02-01"},
                  {"how many different nations", "2"}});
}

TEST(Names, AreCorrectedOnlyWhereTheyAreNoWord) {
  const workflow::Turn turn = ask(harbour(), "average hieght");
  EXPECT_EQ(outcome(turn), "180");
  EXPECT_HAS(join(turn.planned()->assumptions, "; "), "\"hieght\" is read as \"height\"");
  expect_answers({{"average eight", "UNRESOLVED"},
                  {"average heights of Swedish pilots", "UNRESOLVED"},
                  {"total crow", "AMBIGUOUS"}});
}

TEST(Values, GoByTheirOtherNames) {
  expect_answers({{"how many Danish pilots", "2"},
                  {"how many pilots are women", "1"},
                  {"how many ports in Texas", "1"},
                  {"how many uninsured voyages", "2"}});
}

TEST(Values, OfAColumnTooLargeToIndexAreLookedUpUnlessItIsPersonal) {
  std::string csv = "title,driver name,fare\n";
  for (int row = 0; row < 6000; ++row) csv += fmt("Run {0}x,Ann Lee{0},1\n", row);
  const Sandbox sandbox(Files{{"trips.csv", csv + "Quiet Zephyr,Quentin Zorbas,42\n"}});
  EXPECT_EQ(answer(sandbox.open(), "total fare for Quiet Zephyr"), "42");
  EXPECT_EQ(answer(sandbox.open(), "total fare for Quentin Zorbas"), "UNRESOLVED");
  workflow::SessionOptions options = sandbox.options();
  options.policy.show_personal = true;
  EXPECT_EQ(answer(must(workflow::Session::open(options)), "total fare for Quentin Zorbas"), "42");
}

TEST(Adjectives, ImplyAColumnAndADirection) {
  expect_answers({{"the tallest pilot", "Wren 190"},
                  {"the oldest pilot", "Kite 1970-02-01"},
                  {"the youngest pilot", "Wren 1990-05-01"},
                  {"the highest paid pilot", "Tern 90"},
                  {"how many pilots are taller than 175", "2"},
                  {"how many pilots are older than Tern", "1"},
                  {"the fastest pilot", "UNRESOLVED"}});
}

TEST(Verbs, NameADateOrAJoin) {
  expect_answers({{"how many voyages arrived in February 2025", "2"},
                  {"how many voyages departed in February 2025", "1"},
                  {"how many voyages have not arrived", "1"},
                  {"how many voyages from Galveston", "2"},
                  {"how many voyages to Galveston", "1"},
                  {"how many voyages from Tampa to Galveston", "1"},
                  {"how many voyages for Galveston", "AMBIGUOUS"},
                  {"which pilots commanded more than one voyage", "Kite 2"},
                  {"pilots who earn more than 60", "Tern; Wren"}});
}

TEST(Verbs, ThatMaySetAConditionAreNeverPassedOver) {
  for (const char* question : {"how many pilots abandoned voyages", "how many voyages were cancelled",
                               "how many pilots have retired", "total cargo weight delivered"})
    EXPECT_EQ(ask(harbour(), question).planned(), nullptr) << question;
}

TEST(ThingsInOneTable, AreRelatedThroughTheirRows) {
  const std::string lines =
      "order id,customer id,item,amount\n1,A,Tea,1\n1,A,Jam,2\n2,B,Tea,40\n3,B,Rye,80\n4,C,Jam,500\n";
  EXPECT_EQ(answer(lines, "how many customers have both Tea and Jam"), "1");
  EXPECT_EQ(answer(lines, "how many customers have Tea but not Jam"), "1");
  EXPECT_EQ(answer(lines, "how many customers have no Tea"), "1");
  EXPECT_EQ(answer(lines, "total amount of customers who have Rye"), "120");
  EXPECT_EQ(answer(lines, "how many customers have more than one order"), "1");
  EXPECT_EQ(answer(lines, "average amount per order"), "155.75");
}

TEST(Names, OfOneThingArePluralOnlyIfTheUserMakesThemSo) {
  const std::string deals = "sales rep,state,amount\nAda,Ohio,1\nBo,Ohio,20\nAda,Utah,300\nBo,Utah,40\n";
  EXPECT_EQ(answer(deals, "the top sales rep in each state by amount"), "Ohio Bo 20; Utah Ada 300");
}

TEST(Names, AreNotTakenFromANeighbourThatSharesAWord) {
  const std::string batches = "qty_prod,scrap_qty,freight_cost_eur,labor_hrs\n100,1,7,2\n200,2,8,3\n";
  EXPECT_EQ(answer(batches, "total quantity produced"), "300");
  EXPECT_EQ(answer(batches, "total quantity"), "AMBIGUOUS");
  EXPECT_EQ(answer(batches, "freight cost"), "15");
  EXPECT_EQ(answer(batches, "total labor hours"), "5");
  EXPECT_EQ(answer("event date,event type,guest count\n2025-01-05,Gala,3\n2025-01-09,Wake,4\n",
                   "total guest count by event month"),
            "2025-01-01 7");
  EXPECT_EQ(answer("district,fine\nEast,1\nEast,2\n", "which type of place has the highest total fine"), "UNRESOLVED");
}

TEST(Values, GoByTheirFirstWordsIfNoOtherHasThem) {
  const std::string stays =
      "camp,state,fee\nLakeview Meadows,West Virginia,1\nPine Hollow,Ohio,20\nPine Ridge,Ohio,300\n";
  EXPECT_EQ(answer(stays, "total fee for Lakeview"), "1");
  EXPECT_EQ(answer(stays, "total fee for Pine"), "AMBIGUOUS");
  EXPECT_EQ(answer(stays, "total fee for Virginia"), "AMBIGUOUS");
}

TEST(Adjectives, ThatFitTwoColumnsAreAskedAbout) {
  EXPECT_EQ(answer("name,surface area,population\nIona,9,100\nSkye,80,2\n", "the largest record"), "AMBIGUOUS");
}

TEST(Verbs, ThatNameAFlagSetIt) {
  const std::string patients = "patient id,smoker,passed\n1,yes,no\n2,no,no\n3,no,yes\n";
  EXPECT_EQ(answer(patients, "how many patients smoke"), "1");
  EXPECT_EQ(answer(patients, "how many patients failed"), "2");
  EXPECT_EQ(ask(Sandbox({{"p.csv", patients}}).open(), "how many patients go by train").planned(), nullptr);
}

TEST(FirstRows, AreThoseOfTheFileOnlyWhereThatIsSaid) {
  const Sandbox sandbox(Files{{"trips.csv", "trip date,port\n2025-03-01,Bari\n2025-01-01,Cork\n2025-02-01,Oslo\n"}});
  EXPECT_EQ(answer(sandbox.open(), "port of the first row"), "Bari 1");
  EXPECT_EQ(answer(sandbox.open(), "port of the last trip in the file"), "Oslo 3");
  EXPECT_EQ(answer(sandbox.open(), "port of the first trip"), "Cork 2025-01-01");
}

TEST(Rankings, PickTheirRowsBeforeAnythingIsAskedOfThem) {
  const std::string builds =
      "build id,started "
      "at,project,failed\n1,2025-01-04,api,yes\n2,2025-01-01,api,yes\n3,2025-01-03,web,no\n4,2025-02-02,web,no\n";
  EXPECT_EQ(answer(builds, "how many of the last 2 builds failed"), "1");
  EXPECT_EQ(answer(builds, "did the last build fail"), "0 false");
  EXPECT_EQ(answer(builds, "did the last 2 builds fail"), "UNRESOLVED");
  EXPECT_EQ(answer(builds, "how many builds passed"), "2");
  EXPECT_EQ(answer(builds, "which project never failed"), "web 2");
  EXPECT_EQ(answer(builds, "did most builds fail in January 2025"), "0.6666666667 true");
}

TEST(People, AreNotMistakenForTheColumnsThatDescribeThem) {
  const std::string patients =
      "patient id,age,region,smoker,children\n1,70,North,no,1\n2,65,South,yes,2\n3,30,South,yes,0\n4,62,North,no,1\n";
  EXPECT_EQ(answer(patients, "do most patients over 60 live in the North"), "0.6666666667 true");
  EXPECT_EQ(answer(patients, "list regions from most to fewest patients"), "North 2; South 2");
  for (const char* question : {"is the oldest smoker in the North", "how many patients don't smoke or have children",
                               "monthly age for each of the top 3 regions",
                               "which region has the highest percentage of patients over 60 who smoke"})
    EXPECT_EQ(ask(Sandbox({{"p.csv", patients}}).open(), question).planned(), nullptr) << question;
}

const std::string tickets =
    "ticket id,created at,resolved at,agent,status,rating,escalated,resolution "
    "hours\n1,2026-05-01,2026-06-02,Ada,Closed,5,yes,2\n2,2026-05-02,,Ada,Open,1,no,\n3,2026-04-03,2026-05-04,Bo,"
    "Closed,4,no,10\n4,2026-05-09,,Bo,Open,5,no,\n";

TEST(AStatus, IsNotTakenForWhatHappenedInAPeriod) {
  EXPECT_EQ(answer(tickets, "how many tickets were opened in May 2026"), "3");
  EXPECT_EQ(answer(tickets, "how many tickets were closed in May 2026"), "AMBIGUOUS");
}

TEST(EverydayWording, IsAnsweredAsMeantOrNotAtAll) {
  EXPECT_EQ(answer(tickets, "monthly ticket trend"), "2026-04-01 1; 2026-05-01 3");
  EXPECT_EQ(answer(tickets, "rating range by agent"), "Bo 4 5; Ada 1 5");
  EXPECT_EQ(answer(tickets, "average resolution time"), "6");
  EXPECT_EQ(answer(tickets, "average rating for escalated vs non-escalated tickets"), "yes 5; no 3.333333333");
  EXPECT_EQ(answer(tickets, "which agents have a rating above 4"), "AMBIGUOUS");
  for (const char* question : {"which agent has the largest tickets", "agents with more than 500 in tickets"})
    EXPECT_EQ(ask(Sandbox({{"t.csv", tickets}}).open(), question).planned(), nullptr) << question;
  EXPECT_EQ(answer("title,salary\nAnalyst,10\nAnalyst,30\nChef,5\n", "what is the salary of an analyst"), "AMBIGUOUS");
  EXPECT_EQ(answer("zone,discount\nEast,0.1\nEast,0.25\n", "total discount"), "AMBIGUOUS");
  EXPECT_EQ(answer("crew id,name,mentor\n1,Kite,\n2,Wren,Kite\n3,Tern,Kite\n", "how many rows report to Kite"), "2");
}

TEST(ASalesExport, IsAskedAboutInTheWordsOfTheTrade) {
  const Sandbox sandbox(Files{{"sales.csv",
                               "order id,product,quantity,unit "
                               "price,profit,revenue\n1,Desk,2,50,7,100\n1,Lamp,1,20,3,20\n2,Desk,6,50,9,300\n"}});
  EXPECT_EQ(answer(sandbox.open(), "how many units did we sell"), "9");
  EXPECT_EQ(answer(sandbox.open(), "average order value"), "210");
  EXPECT_EQ(answer(sandbox.open(), "did we sell any lamps"), "1 true");
  EXPECT_EQ(answer(sandbox.open(), "second best product by profit"), "Lamp 3");
  EXPECT_EQ(ask(sandbox.open(), "total sales").options.at(0).question, "total revenue");
}

TEST(Charts, OfTwoQuantitiesShowEachRow) {
  const std::string boats = "hull,power,price\nOak,1,10\nOak,2,20\nTin,3,30\n";
  for (const char* question : {"power, price, coloured by hull", "x power, y price, colour hull",
                               "relationship between power and price for each hull"})
    EXPECT_EQ(answer(boats, question), "Oak 1 10; Oak 2 20; Tin 3 30") << question;
}

TEST(AveragesPerThing, OfADurationAreAskedAbout) {
  EXPECT_EQ(answer("carrier name,delay minutes\nA,1\nA,3\nB,10\n", "average delay minutes per carrier"), "AMBIGUOUS");
}

TEST(Tables, GoByWhatTheyListAndTakeInTheirExtensions) {
  const Sandbox sandbox;
  write_sqlite(sandbox.data() / "fleet.sqlite", R"(
    CREATE TABLE ship_list(id INTEGER PRIMARY KEY, ship TEXT);
    CREATE TABLE ship_details(id INTEGER PRIMARY KEY REFERENCES ship_list, hull TEXT, length INTEGER);
    CREATE TABLE crossing(no INTEGER PRIMARY KEY, ship INTEGER REFERENCES ship_list, fare INTEGER);
    INSERT INTO ship_list VALUES (1, 'Kite'), (2, 'Wren'), (3, 'Tern'), (4, 'Swan');
    INSERT INTO ship_details VALUES (1, 'Oak', 10), (2, 'Oak', 30), (4, 'Tin', 20);
    INSERT INTO crossing VALUES (1, 1, 5), (2, 1, 60), (3, 2, 700), (4, 3, 8000);)");
  const auto fleet = must(workflow::Session::open(sandbox.options(sandbox.data() / "fleet.sqlite")));
  EXPECT_EQ(answer(fleet, "how many ships"), "4");
  EXPECT_EQ(answer(fleet, "average length of the ships"), "20");
  EXPECT_EQ(answer(fleet, "name of the longest ship"), "Wren 30");
  EXPECT_EQ(answer(fleet, "total fare by hull"), "- 8000; Oak 765");
  EXPECT_EQ(answer(fleet, "names of the ships no crossing used"), "Swan");
}

const Files ledger = {{"Sales Ledger (Jan 2027).csv",
                       "Invoice No,Raised,Due Date,Date Paid,Client,Desk,Office,Type,Status,Hours,Net Amount\n"
                       "A-1,2026-01-05,2026-02-05,2026-02-01,Kestrel Labs,Art,Hull,Charge,Paid,1.5,$100\n"
                       "A-2,2026-02-05,2026-03-05,,Kestrel Labs,Art,Hull,Charge,Overdue,2,$20\n"
                       "A-3,2026-03-05,2026-04-05,2026-03-09,Nordvik AB,Copy,York,Refund,Paid,1,-$3\n"
                       "A-4,2026-03-06,2026-04-06,2026-03-09,Tolley Partners,Copy,York,Refund,Paid,1,-$4\n"}};

TEST(ALedger, IsNeverAnsweredWithACountOrAListWhereMoneyMayBeMeant) {
  const auto session = Sandbox(ledger).open();
  const auto offers = [&](const char* question) {
    const workflow::Turn turn = ask(session, question);
    EXPECT_EQ(turn.status(), workflow::Status::clarify) << question;
    Strings outcomes;
    for (const workflow::Option& option : turn.options) outcomes.push_back(answer(session, option.question));
    return outcomes;
  };
  EXPECT_EQ(offers("how much is overdue"), Strings{"20"});
  for (const char* question : {"total refunds", "the total of refunds"})
    EXPECT_TRUE(std::ranges::is_permutation(offers(question), Strings{"2", "-7"})) << question;
  EXPECT_EQ(ask(session, "how much was paid in March 2026").status(), workflow::Status::clarify);
  EXPECT_EQ(answer(session, "how many refunds"), "2");
}

TEST(ALedger, HasEntriesThatShowTheirAmountAndClientsThatAreFirms) {
  const auto session = Sandbox(ledger).open();
  EXPECT_HAS(ask(session, "how many invoices").text(), "The number of sales ledger entries is 4.");
  EXPECT_EQ(answer(session, "show invoice A-2"), "A-2 2026-02-05 2026-03-05 - Kestrel Labs Art 20");
  EXPECT_EQ(answer(session, "net amount for Kestrel Labs"), "120");
  EXPECT_HAS(ask(session, "cumulative net amount by month of raised").text(), "is $113, for Mar 2026.");
}

TEST(Clients, AreNotPersonalUnlessSomeArePeople) {
  const std::string firms = "client name,billed\nQuay Hotels,1\nMarsh & Sons,20\nCity Council,300\nKite Print,4000\n";
  EXPECT_EQ(answer(firms, "how much have we billed for Marsh & Sons"), "20");
  EXPECT_EQ(answer(firms + "Maria Okafor,5\n", "list the client names"), "UNSAFE");
}

TEST(TheTimeBetweenTwoDates, IsDeclinedWithTheWayToGetIt) {
  EXPECT_HAS(ask(harbour(), "average days between departure date and arrival date").text(), "date_diff");
}

TEST(Readings, SayAShareOrAChangeInOnePhrase) {
  const auto session = Sandbox({{"trips.csv",
                                 "date,port,vessel,fare\n2025-01-05,Oslo,Ferry,100\n2025-03-09,Cork,Ferry,25\n"
                                 "2026-03-02,Oslo,Barge,30\n2026-06-01,Oslo,Ferry,45\n"}})
                           .open();
  for (const auto& [question, reading, figures] :
       {std::tuple("what share of trips are by Ferry", "percentage of trips (where vessel is Ferry)", "0.75 3 4"),
        {"which port has the highest percentage of Ferry trips",
         "top 1 port by percentage of trips (where vessel is Ferry)", "Cork 1 1 1"},
        {"fare in March 2026 versus March 2025", "percentage change in total fare (against 1 year earlier) in Mar 2026",
         "30 25 0.2"},
        {"how much higher is fare in Oslo than in Cork",
         "difference in total fare (where port is Oslo) against (where port is Cork)", "175 25 150"}}) {
    const workflow::Turn turn = ask(session, question);
    ASSERT_EQ(outcome(turn), figures) << question;
    EXPECT_EQ(turn.planned()->reading, reading);
    EXPECT_EQ(answer(session, reading), figures);
  }
}

TEST(Tables, LoseTheDateOfTheirFileUnlessItTellsThemApart) {
  const auto reading = [](const Files& files, const char* question) {
    return ask(Sandbox(files).open(), question).planned()->reading;
  };
  EXPECT_EQ(reading({{"Trips_2025-03.csv", "fare\n1\n"}}, "how many rows"), "number of trips");
  EXPECT_EQ(reading({{"bug reports.csv", "fare\n1\n"}}, "how many rows"), "number of bug reports");
  for (const char* saved : {"Trip Export (3).csv", "trips (1).csv", "trips - Copy.csv", "trips_export_20250301.csv"})
    EXPECT_EQ(reading({{saved, "fare\n1\n"}}, "how many rows"), "number of trips") << saved;
  EXPECT_EQ(reading({{"exports.csv", "fare\n1\n"}}, "how many rows"), "number of exports");
  const auto both = Sandbox({{"trips 2024.csv", "fare\n1\n"}, {"trips 2025.csv", "toll\n1\n2\n"}}).open();
  EXPECT_NE(both.model().entities[0].name, both.model().entities[1].name);
}

TEST(ALongListOfValues, IsReadWholeAndItsColumnIsNotGuessed) {
  std::string csv = "berth,origin,destination,fare\n";
  for (int nth = 1; nth <= 100; ++nth) csv += fmt("B{0},Dock{0},Dock{1},{0}\n", nth, 101 - nth);
  const auto session = Sandbox({{"trips.csv", csv + csv.substr(csv.find('\n') + 1)}}).open();
  const auto first = [](const char* letter, int count, const char* separator) {
    Strings names;
    for (int nth = 1; nth <= count; ++nth) names.push_back(fmt("{}{}", letter, nth));
    return join(names, separator);
  };
  EXPECT_EQ(answer(session, "total fare for " + first("B", 80, " or ")), "6480");
  EXPECT_EQ(answer(session, "total fare where berth is " + first("B", 20, ", ") + " or B100"), "620");
  EXPECT_EQ(answer(session, "total fare excluding " + first("B", 20, ", ") + " and B100"), "9480");
  EXPECT_EQ(answer(session, "total fare where berth is B3, B1 or B2"), "12");
  EXPECT_EQ(answer(session, "total fare for " + first("Dock", 20, " or ")), "AMBIGUOUS");
  EXPECT_EQ(answer(session, "total fare for " + first("B", 20, ", ") + ", Atlantis, B30"), "UNRESOLVED");
}

TEST(Wording, SmallWordsThatTurnAQuestionAreNotPassedOver) {
  const std::string csv = "date,port,fare\n2026-05-01,Oslo,30\n2026-05-02,Cork,10\n2026-04-02,Bari,60\n";
  for (const char* question : {"fare for anything but Oslo", "fare for all but Oslo"})
    EXPECT_EQ(answer(csv, question), "70") << question;
  for (const char* question : {"fare for all ports but Oslo", "fare for all ports bar Oslo"})
    EXPECT_EQ(answer(csv, question), "Bari 60; Cork 10") << question;
  EXPECT_NE(answer(csv, "how much was fare down last month"), "40");
  EXPECT_NE(answer(csv, "how many ports have gone"), "3");
  EXPECT_EQ(answer(csv, "break fare down by port"), "Bari 60; Oslo 30; Cork 10");
  EXPECT_TRUE(answer(csv, "Oslo fare as a share of total fare").starts_with("0.3"));
  EXPECT_NE(answer(csv, "Oslo fare divided by total fare"), "1");
}

}  // namespace
}  // namespace crossfoot::test

#include "support/example_tables.h"

namespace crossfoot::test {
namespace {

constexpr int rows = 24;

// `salt` keeps two columns of one kind from being the same.
std::string cell(std::string_view kind, int row, int salt) {
  const int n = row + salt;
  std::string day = fmt("2020-{:02}-{:02}", 1 + n % rows / 8, 1 + n * 3 % 14);
  if (kind == "key") return std::to_string(row + 1);
  if (kind == "ref") return std::to_string(1 + n % 8);
  if (kind == "date") return day;
  if (kind == "time") return fmt("{} {:02}:30:00", day, n % 24);
  if (kind == "month") return day.substr(0, 8) + "01";
  if (kind == "flag") return n % 3 == 0 ? "true" : "false";
  if (kind == "number") return fmt("{}.25", 10 + n * 37 % 90);
  if (kind == "whole") return std::to_string(1 + n * 4 % 9);
  const auto texts = split(kind, '|');
  return std::string(texts[row % texts.size()]);
}

}  // namespace

Files generated_tables(const std::map<std::string, std::string>& schema) {
  Files files;
  for (const auto& [table, columns] : schema) {
    for (int row = -1; row < rows; ++row) {
      Strings cells;
      for (const std::string_view column : split(columns, ' ')) {
        const auto parts = split(column, ':');
        cells.push_back(row < 0 ? std::string(parts[0]) : cell(parts.at(1), row, static_cast<int>(cells.size())));
      }
      files[table + ".csv"] += join(cells, ",") + "\n";
    }
  }
  return files;
}

Files metricflow_tables() {
  return generated_tables(
      {{"fct_accounts", "ds:date ds_month:month user_id:ref account_type:checking|savings account_balance:number"},
       {"fct_bookings",
        "ds:date ds_partitioned:date paid_at:date listing_id:ref guest_id:ref host_id:ref referrer_id:ref "
        "is_instant:flag booking_value:number"},
       {"fct_buys", "ds:date ds_month:month user_id:ref session_id:ref"},
       {"fct_id_verifications",
        "verification_id:key ds:date ds_partitioned:date user_id:ref verification_type:id|card"},
       {"fct_revenue", "created_at:date user_id:ref revenue:number"},
       {"fct_views", "ds:date ds_partitioned:date listing_id:ref user_id:ref"},
       {"fct_visits", "ds:date user_id:ref session_id:ref referrer_id:fb_ad_1|fb_ad_2|home"},
       {"dim_companies", "company_id:key user_id:key company_name:Acme|Globex"},
       {"dim_listings_latest", "listing_id:key created_at:date user_id:ref country:us|fr is_lux:flag capacity:whole"},
       {"dim_lux_listing_id_mapping", "listing_id:key lux_listing_id:ref"},
       {"dim_users",
        "user_id:key ds:date created_at:date ds_partitioned:date home_state:CA|NY|TX last_profile_edit_ts:time "
        "bio_added_ts:time last_login_ts:time archived_at:time"},
       {"dim_users_latest", "user_id:key ds:date home_state_latest:CA|MD|HI|NY"}});
}

Files tpcds_tables() {
  return generated_tables(
      {{"store_sales",
        "ss_ticket_number:key ss_sold_date_sk:ref ss_item_sk:ref ss_customer_sk:ref ss_store_sk:ref ss_quantity:whole "
        "ss_sales_price:number ss_ext_sales_price:number ss_net_profit:number"},
       {"date_dim", "d_date_sk:key d_date:date d_year:2020 d_quarter_name:first|second d_month_name:early|late"},
       {"customer",
        "c_customer_sk:key c_customer_id:key c_first_name:Ann|Bo c_last_name:Lee|Roy|Sato "
        "c_email_address:a@example.com|b@example.com"},
       {"item",
        "i_item_sk:key i_item_id:key i_item_desc:Plain|Fancy i_brand:Oak|Elm i_category:Home|Sport|Toys "
        "i_current_price:number"},
       {"store",
        "s_store_sk:key s_store_id:key s_store_name:Mall|Corner s_city:Reno|Waco s_state:NV|TX "
        "s_number_employees:whole"}});
}

}  // namespace crossfoot::test

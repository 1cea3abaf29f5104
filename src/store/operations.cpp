#include "store/operations.h"

#include "core/text.h"

namespace crossfoot::store {

namespace {

// Every turn has the same members, in the same order.
Result<Json> insert(const StateFile::Run& run, const Json& turn) {
  static const std::string statement = [&] {
    Strings columns;
    for (const auto& member : turn.items()) columns.push_back(member.key());
    return fmt("INSERT INTO turns ({}) VALUES ({})", join(columns, ", "), join(Strings(columns.size(), "?"), ", "));
  }();
  static const std::string trim = fmt("DELETE FROM turns WHERE rowid <= last_insert_rowid() - {}", most_turns_kept);
  TRY(run(statement, turn));
  return run(trim, Json::array());
}

}  // namespace

Result<> Operations::record(const Json& turn) const {
  TRY(file_.transact([&](const StateFile::Run& run) { return insert(run, turn); }, StateFile::Keep::quick));
  return {};
}

void Operations::record_soon(std::shared_ptr<const Json> like, std::string correlation_id,
                             std::int64_t latency_us) const {
  file_.write_soon(
      [like = std::move(like), correlation_id = std::move(correlation_id), latency_us](const StateFile::Run& run) {
        Json turn = *like;
        turn["correlation_id"] = correlation_id;
        turn["latency_us"] = latency_us;
        return insert(run, turn);
      });
}

Result<Json> Operations::turns(const std::string& prefix, int most) const {
  Json rows =
      TRY(file_.read("SELECT * FROM turns WHERE substr(correlation_id, 1, length(?1)) = ?1 AND coalesce(?3 = role || "
                     "char(10) || user, 1) "
                     "ORDER BY rowid DESC LIMIT ?2",
                     {prefix, most, caller_}));
  for (Json& row : rows) row["trace"] = TRY(parse_json(row["trace"].get<std::string>()));
  return rows;
}

// Percentiles are by nearest rank, and of questions alone.
Result<Json> Operations::metrics(const std::string& since) const {
  return file_.read(R"(
    WITH recent AS (SELECT *, status = 'answered' AND digest IS NULL AS is_talk 
                    FROM turns WHERE at >= ? AND coalesce(? = role || char(10) || user, 1)),
      dated AS (SELECT substr(at, 1, 10) AS day, * FROM recent UNION ALL SELECT NULL, * FROM recent),
      ranked AS (SELECT *, cume_dist() OVER (PARTITION BY day, is_talk ORDER BY latency_us) AS share FROM dated)
    SELECT day, count(*) AS turns, sum(status IN ('answered', 'planned')) AS answered, sum(status = 'clarify') AS asked,
      sum(status = 'declined') AS declined, sum(status = 'degraded') AS degraded,
      min(latency_us) FILTER (WHERE NOT is_talk AND share >= 0.5) AS median_latency_us,
      min(latency_us) FILTER (WHERE NOT is_talk AND share >= 0.95) AS p95_latency_us, sum(model_calls) AS model_calls,
      sum(input_tokens) AS input_tokens, sum(output_tokens) AS output_tokens, sum(bytes_billed) AS bytes_billed,
      total(usd) AS usd, sum(repairs) AS repairs, sum(personal_hits) AS personal_hits,
      sum(guardrail_blocks) AS guardrail_blocks
    FROM ranked GROUP BY day ORDER BY day NULLS LAST)",
                    {since, caller_});
}

Result<Json> Operations::audit_log(int most) const {
  return file_.read("SELECT * FROM audit ORDER BY rowid DESC LIMIT ?", {most});
}

// A reservation that is settled after midnight must not leave the new day in credit.
Result<Json> Operations::add_spend(const Json& amounts) const {
  return TRY(file_.write(R"(
    INSERT INTO spend VALUES (date(), max(?1, 0), max(?2, 0), max(?3, 0), max(?4, 0), max(?5, 0))
    ON CONFLICT DO UPDATE SET calls = max(calls + ?1, 0), input_tokens = max(input_tokens + ?2, 0),
      output_tokens = max(output_tokens + ?3, 0), seconds = max(seconds + ?4, 0), usd = max(usd + ?5, 0)
    RETURNING *)",
                         amounts, StateFile::Keep::quick))[0];
}

}  // namespace crossfoot::store

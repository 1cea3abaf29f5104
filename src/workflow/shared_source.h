// A source that is loaded once, for any number of callers and threads. A session keeps the data that it was given.
#pragma once

#include <memory>

#include "workflow/session.h"

namespace crossfoot::workflow {

struct WarehouseSettings;

class SharedSource : public std::enable_shared_from_this<SharedSource> {
 public:
  static Result<std::shared_ptr<SharedSource>> open(SessionOptions options);
  ~SharedSource();

  // As it was opened: what a caller's options start from.
  [[nodiscard]] const SessionOptions& options() const;
  // Only who asks, and how, is taken from these options. The first session of a role measures its view.
  [[nodiscard]] Result<Session> session(SessionOptions options);
  // Remembers choices that this model leaves open, for all callers, and applies them.
  [[nodiscard]] Result<> settle(const catalog::Settings& settings, const catalog::Model& model);
  // Reads the source again if its files have changed, or a warehouse's profile has aged. While the files cannot be
  // read, there are no sessions.
  void refresh();
  [[nodiscard]] int loads() const;
  // After a refresh. While this stays the same, so does the answer that the rules give a caller to a question.
  [[nodiscard]] std::string circumstances();
  // Loads it without its cached copy, or without the profile of these tables of a warehouse, unless that was done since
  // this load. If a warehouse cannot be reached, the old profile stays.
  [[nodiscard]] Result<> renew(int load, const Strings& entities);
  // Null unless it is a warehouse.
  [[nodiscard]] const WarehouseSettings* warehouse() const;
  // The bytes billed for profiling since this was last called.
  std::int64_t take_profiling_bill();
  [[nodiscard]] Result<std::shared_ptr<const Vantage>> vantage(SessionOptions options);

 private:
  struct Parts;
  explicit SharedSource(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace crossfoot::workflow

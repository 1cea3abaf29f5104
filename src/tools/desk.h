// One source in service, and one call at it.
#pragma once

#include <chrono>

#include "core/scratch_folder.h"
#include "tools/call.h"
#include "tools/kept.h"
#include "workflow/shared_source.h"

namespace crossfoot::tools {

struct Desk {
  std::shared_ptr<ScratchFolder> folder;  // of an upload: its files, its database's spill and its state
  std::shared_ptr<workflow::SharedSource> source;
  std::string name;
  std::string id;
  KeptAnswers answers;
  std::atomic<bool> reveals = false;
  std::atomic<std::chrono::system_clock::time_point> expires;

  [[nodiscard]] bool is_upload() const { return folder != nullptr; }
};

struct Visit {
  const Json& arguments;  // they fit the tool's schema
  const Call& call;
  Desk& desk;
  workflow::Session session;

  [[nodiscard]] std::string text(const char* name) const { return arguments.value(name, ""); }
  // Stands for the data, model and policy that the caller has now.
  [[nodiscard]] std::string view() const;
  // The caller's own, whatever has changed since.
  [[nodiscard]] Result<std::shared_ptr<const Kept>> kept(const char* name) const;
  // The caller's own turn, made under that view.
  [[nodiscard]] Result<std::shared_ptr<const workflow::Turn>> turn() const;
  [[nodiscard]] Result<std::shared_ptr<const workflow::Turn>> answered_turn() const;
  // Gives a handle.
  [[nodiscard]] std::string keep(std::shared_ptr<const workflow::Turn> turn, workflow::Conversation::Thread thread,
                                 Chat::Pending pending) const;
  // Keeps a turn that starts a conversation, and gives it as JSON.
  [[nodiscard]] Json reply(workflow::Turn turn) const;
  // The same for one that has left its conversation so.
  [[nodiscard]] Json reply(workflow::Turn turn, workflow::Conversation::Thread thread) const;
  [[nodiscard]] Json shown(const workflow::Turn& turn, const std::string& handle) const;
};

using Handlers = std::map<std::string, Result<Json> (*)(Visit&), std::less<>>;

Handlers question_handlers();
Handlers contrast_handlers();
Handlers catalog_handlers();
Handlers library_handlers();

}  // namespace crossfoot::tools

// Questions in and turns out, with the export and the saving that the command line asks for. Each gives an exit status.
#pragma once

#include "cli/console.h"
#include "tools/chat.h"

namespace crossfoot::cli {

class Dialogue {
 public:
  Dialogue(workflow::Session session, const Arguments& arguments, Console& console)
      : chat_(std::move(session)), arguments_(arguments), console_(console) {}

  // The command line's question. A person who is asked back may then pick an option.
  Result<int> ask_once();
  // A chat, or a batch, which ends with the worst status of its questions.
  Result<int> answer_lines();
  // A turn that was taken elsewhere has no question to mark words in.
  Result<int> show(workflow::Turn turn, std::string_view question = {});

  [[nodiscard]] const workflow::Session& session() const { return chat_.session(); }

 private:
  Result<int> say(const std::string& line);
  [[nodiscard]] Result<std::string> exported(const workflow::Turn& turn) const;
  [[nodiscard]] Result<std::string> saved(const workflow::Turn& turn) const;

  tools::Chat chat_;
  const Arguments& arguments_;
  Console& console_;
  bool awaits_choice_ = false;
};

}  // namespace crossfoot::cli

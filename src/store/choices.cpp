#include "store/choices.h"

#include "core/enums.h"

namespace crossfoot::store {

Result<std::vector<Choice>> Choices::recall() const {
  std::vector<Choice> choices;
  for (const Strings& row : TRY(file_.run_if_present("SELECT subject, kind, value FROM choices WHERE source = ?")))
    choices.push_back({row[0], row[1], row[2]});
  return choices;
}

Result<std::map<std::string, std::string>> Choices::recall(Wording kind) const {
  std::map<std::string, std::string> meanings;
  for (const Strings& row : TRY(file_.run_if_present(
           "SELECT words, meaning FROM wordings WHERE source = ? AND kind = ?", {std::string(name_of(kind))})))
    meanings[row[0]] = row[1];
  return meanings;
}

Result<> Choices::remember(const Choice& choice) const {
  return file_.write("INSERT OR REPLACE INTO choices VALUES (?, ?, ?, ?)", {choice.subject, choice.kind, choice.value});
}

Result<> Choices::remember(Wording kind, const std::string& words, const std::string& meaning) const {
  const std::string name(name_of(kind));
  return meaning.empty()
             ? file_.write("DELETE FROM wordings WHERE source = ? AND kind = ? AND words = ?", {name, words})
             : file_.write("INSERT OR REPLACE INTO wordings VALUES (?, ?, ?, ?)", {name, words, meaning});
}

Result<> Choices::forget() const {
  TRY(file_.run_if_present("DELETE FROM choices WHERE source = ?"));
  TRY(file_.run_if_present("DELETE FROM wordings WHERE source = ? AND kind <> 'word'"));
  return {};
}

}  // namespace crossfoot::store

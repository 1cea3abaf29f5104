#include "workflow/session.h"

#include <mutex>

#include "backend/tab.h"
#include "store/operations.h"
#include "workflow/finishing.h"
#include "workflow/shared_source.h"
#include "workflow/steps.h"
#include "workflow/vantage.h"
#include "workflow/warehouse_source.h"

namespace crossfoot::workflow {

namespace {

// Whether to load the source again could give another outcome. A warehouse's query fails once a column has gone.
bool may_mend(const Error& error, bool is_warehouse) {
  return error.code == ErrorCode::data_moved ||
         (is_warehouse && (error.code == ErrorCode::stale || error.code == ErrorCode::query_failed));
}

}  // namespace

struct Session::Parts {
  [[nodiscard]] const Vantage& vantage() const {
    const std::scoped_lock lock(mutex);
    return *vantages.back();
  }

  [[nodiscard]] Steps steps(const Cancellation& cancellation) const {
    const Vantage& own = vantage();
    return {own.model,
            options,
            own.interpreter,
            options.uses_caches ? own.gateway : own.direct,
            options.uses_caches ? &own.answers : nullptr,
            cancellation,
            now()};
  }

  // Moves on to the source as it was last loaded, and gives that.
  [[nodiscard]] Result<std::shared_ptr<const Vantage>> catch_up() const {
    if (source->loads() != vantage().reader.load) {
      auto fresh = TRY(source->vantage(options));
      const std::scoped_lock lock(mutex);
      if (fresh->reader.load > vantages.back()->reader.load) vantages = {vantages.back(), std::move(fresh)};
    }
    const std::scoped_lock lock(mutex);
    return vantages.back();
  }

  // Takes a turn on today's data, and again if the profile or the copy that it rested on is found wanting. Records it.
  [[nodiscard]] Result<Turn> attempt(const Cancellation& cancellation,
                                     const std::function<Result<Turn>()>& take) const {
    // A server has looked just before.
    if (!options.is_served) source->refresh();
    const auto held = catch_up();
    if (!held) return recorded(steps(cancellation).give_up(held.error()));
    const WarehouseSettings* warehouse = source->warehouse();
    backend::Meter meter(warehouse != nullptr ? warehouse->caps : backend::ByteCaps());
    std::optional<backend::Tab> tab;
    if (warehouse != nullptr) tab.emplace(meter, cancellation);
    Turn turn = TRY(take());
    if (const Error* error = turn.error(); error != nullptr && may_mend(*error, warehouse != nullptr)) {
      const auto renewed =
          source->renew((*held)->reader.load, error->allowed.empty() ? Strings{error->subject} : error->allowed)
              .and_then([&] { return catch_up(); });
      if (tab) tab->has_new_profile = true, tab->failed_look_up.reset();
      turn = renewed ? TRY(take()) : steps(cancellation).give_up(renewed.error());
    }
    if (warehouse != nullptr) turn.bill = warehouse->bill_for(meter.billed() + source->take_profiling_bill());
    return recorded(std::move(turn));
  }

  void speak(Turn& turn, Adviser* adviser) const { give_voice(turn, options.folders.persona_file(), caller, adviser); }

  [[nodiscard]] std::string logged(std::string_view wording) const {
    return caller.logs_wording ? vantage().reader.mentions(wording, now().date(), {}).text : "";
  }

  [[nodiscard]] Turn recorded(Turn turn) const {
    // A turn that cannot be recorded is answered all the same.
    if (options.records_turns)
      std::ignore = store::Operations(caller.records).record(record_of(turn, caller, logged(turn.question)));
    return turn;
  }

  // For a turn in which no model has a part.
  [[nodiscard]] Turn spoken(Turn turn) const {
    turn.consultation.mode = options.mode;
    speak(turn, nullptr);
    return turn;
  }

  // A day that is given counts from its start.
  [[nodiscard]] Timestamp now() const {
    return options.today ? Timestamp{options.today->days * micros_per_day} : vantage().model->calendar.now();
  }

  std::shared_ptr<SharedSource> source;
  // The last is today's. The one before stays for whoever still refers to it.
  mutable std::vector<std::shared_ptr<const Vantage>> vantages;
  SessionOptions options;
  store::Caller caller;
  language::Memory memory;
  mutable std::mutex mutex;
};

Session::Session(std::shared_ptr<SharedSource> source, std::shared_ptr<const Vantage> vantage, SessionOptions options,
                 store::Caller caller, language::Memory memory)
    : parts_(std::make_shared<Parts>(std::move(source), std::vector{std::move(vantage)}, std::move(options),
                                     std::move(caller), std::move(memory))) {}

Result<Session> Session::open(SessionOptions options) {
  const std::shared_ptr<SharedSource> source = TRY(SharedSource::open(options));
  return source->session(std::move(options));
}

Turn Session::ask(std::string_view question, Depth depth, const Cancellation& cancellation) const {
  return take(question, depth, {}, memory(), cancellation);
}

Turn Session::take(std::string_view question, Depth depth, const Before& before, const language::Memory& memory,
                   const Cancellation& cancellation) const {
  return *parts_->attempt(cancellation, [&] { return take_once(question, depth, before, memory, cancellation); });
}

Turn Session::take_once(std::string_view question, Depth depth, const Before& before, const language::Memory& memory,
                        const Cancellation& cancellation) const {
  const language::Interpreter& interpreter = reader().interpreter;
  announce(options(), Stage::reading);
  Steps first = parts_->steps(cancellation);
  if (auto told = interpreter.explain(question, memory))
    return parts_->spoken(std::move(first).tell(std::move(told->text), told->questions));
  const Date day = today();
  const language::Resolution ruled = interpreter.resolve(question, day, before.plan, memory);
  // "Why?" has no word that says so.
  const bool goes_on =
      before.plan != nullptr && (interpreter.goes_on(question, memory) ||
                                 (ruled.plan && !interpreter.resolve(question, day, nullptr, memory).plan));
  const bool may_consult = has_provider() && options().mode != Mode::deterministic && !failed_look_up();
  Adviser adviser(caller(), reader(), may_consult ? &*parts_->vantage().provider : nullptr, day, cancellation,
                  [&] { announce(options(), Stage::consulting); });

  const auto in_mode = [&](Mode mode, Steps steps) {
    Advice advice = adviser.advise(question, memory, ruled, mode, goes_on);
    if (advice.resolution.plan && advice.recipe.lines.empty()) {
      advice.recipe = {goes_on ? before.recipe.lines : std::vector<Recipe::Line>(), {}, day};
      advice.recipe.lines.push_back({std::string(question), "", advice.resolution.plan});
    }
    if (advice.recipe.made == day) advice.recipe.taught.insert_range(memory.words);
    Turn turn = std::move(steps).ask(std::move(advice.resolution), depth);
    turn.question = question;
    turn.goes_on = goes_on;
    turn.recipe = std::move(advice.recipe);
    turn.notices = std::move(advice.notices);
    Stopwatch wording;
    parts_->speak(turn, options().mode == Mode::compare ? nullptr : &adviser);
    turn.timing.total_us += wording.lap();
    turn.consultation = adviser.take_record(mode);
    return turn;
  };
  if (options().mode != Mode::compare) return in_mode(options().mode, std::move(first));
  Turn turn = in_mode(Mode::governed, std::move(first));
  Turn rival = in_mode(Mode::ai, parts_->steps(cancellation));
  rival.correlation_id = turn.correlation_id;
  turn.rival = std::make_shared<Turn>(std::move(rival));
  return turn;
}

Result<Turn> Session::run(const plan::Plan& plan, const Cancellation& cancellation, const Strings& assumptions,
                          plan::Drawing drawing) const {
  return parts_->attempt(cancellation, [&]() -> Result<Turn> {
    Turn turn = TRY(parts_->steps(cancellation).run(plan, assumptions, drawing));
    turn.recipe = just(plan, turn.today);
    return parts_->spoken(std::move(turn));
  });
}

Turn Session::rerun(const Recipe& recipe, const Cancellation& cancellation) const {
  return *parts_->attempt(cancellation, [&] {
    Steps steps = parts_->steps(cancellation);
    const plan::Plan& saved = recipe.lines.back().plan.value();
    const auto replayed = replay(recipe, reader(), today());
    const language::Resolution resolution = replayed.value_or(language::Resolution{language::State::exact, saved});
    Turn turn = std::move(steps).ask(resolution, Depth::answer);
    const bool has_words = replayed && !recipe.lines.front().question.empty();
    turn.recipe = has_words ? recipe : just(saved, turn.today);
    if (!replayed)
      turn.notices.push_back(replayed.error().message + " This is its plan as it was saved, with any dates unchanged.");
    if (replayed && !has_words && has_periods(saved))
      turn.notices.emplace_back("Its dates are fixed, as they were when it was saved.");
    if (has_words && resolution.plan != saved)
      turn.recipe.lines.back().plan = resolution.plan, turn.recipe.made = turn.today;
    return parts_->spoken(std::move(turn));
  });
}

Turn Session::say(decltype(Turn::outcome) outcome) const {
  const Cancellation never;
  Turn turn = parts_->steps(never).tell("");
  turn.outcome = std::move(outcome);
  return parts_->recorded(parts_->spoken(std::move(turn)));
}

Turn Session::decline(const Error& error) const {
  const Cancellation never;
  return parts_->recorded(parts_->spoken(parts_->steps(never).decline(error)));
}

Result<plan::ApprovedPlan> Session::vet(const plan::Plan& plan) const {
  return plan::approve(plan, parts_->vantage().model, options().policy, parts_->now());
}

Result<Session> Session::with_choice(const catalog::Settings& settings) const {
  if (!options().may_settle)
    return fail(ErrorCode::denied, "That choice would hold for everyone, so only the data's owner can make it.");
  TRY(parts_->source->settle(settings, model()));
  return parts_->source->session(options());
}

bool Session::has_provider() const { return parts_->vantage().provider.has_value(); }
const store::Caller& Session::caller() const { return parts_->caller; }
const Reader& Session::reader() const { return parts_->vantage().reader; }
std::string Session::logged(std::string_view wording) const { return parts_->logged(wording); }
Date Session::today() const { return parts_->now().date(); }
const language::Memory& Session::memory() const { return parts_->memory; }
const catalog::Model& Session::model() const { return reader().model; }
const SessionOptions& Session::options() const { return parts_->options; }
Strings Session::examples() const { return reader().interpreter.examples(); }

}  // namespace crossfoot::workflow

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

#include "analysis/distributions.h"
#include "analysis/projection.h"
#include "analysis/series.h"
#include "analysis/tails.h"
#include "core/enums.h"
#include "core/text.h"

namespace crossfoot::analysis {
namespace {

using Figures = std::span<const double>;

// One target forecast from one origin. All but `known` are of the part that was still to come.
struct Trial {
  Guess guess;
  double naive = 0;
  double actual = 0;
  double known = 0;
};

struct BackTest {
  std::vector<std::vector<Trial>> trials;  // by target
  std::size_t stride = 1;                  // between origins
};

double total(Figures figures, std::size_t from, std::size_t until) {
  return std::ranges::fold_left(figures.subspan(from, until - from), 0.0, std::plus());
}

// The history before the first trial. Growth shows against a season only once that has begun to repeat.
std::size_t warm_up(Grain grain, bool has_season) {
  const std::size_t year = buckets_a_year(grain);
  return has_season ? year + (year + 5) / 6 : least_history(grain) / 2;
}

std::size_t history_needed(Grain grain, std::size_t horizon) {
  const std::size_t year = buckets_a_year(grain), trials = std::max(2UZ, year / 13);
  const std::size_t without_season = std::max(least_history(grain), 3 * horizon);
  if (year == 1 || without_season < 2 * year) return without_season;
  return std::max({2 * year, warm_up(grain, true) + horizon + trials, horizon * 3 / 2});
}

// Repeats the last `lag` figures, or earlier ones where those are unknown.
double naive_total(Figures history, std::size_t lag, Stretch ahead) {
  double sum = 0;
  for (std::size_t at = ahead.from; at < ahead.until; ++at) {
    std::size_t back = lag - at % lag;
    while (back + lag <= history.size() && !std::isfinite(history[history.size() - back])) back += lag;
    sum += history[history.size() - back];
  }
  return sum;
}

BackTest back_test(const Calendar& calendar, Figures figures, const std::vector<Stretch>& targets,
                   const std::vector<Stretch>& ahead, std::size_t lag) {
  constexpr std::size_t most_origins = 100;
  const std::size_t count = figures.size(), horizon = calendar.shares.size() - count;
  const std::size_t span = count - warm_up(calendar.grain, calendar.has_season);
  // Whole weeks apart, a trial has the weekdays of its target.
  const std::size_t unit = calendar.grain == Grain::day && span >= horizon + 140 ? 7 : 1;
  BackTest test{std::vector<std::vector<Trial>>(targets.size()),
                unit * (1 + std::min(span, 10 * horizon) / unit / most_origins)};
  const std::size_t origins = std::min(most_origins, span / test.stride);
  // Learning is the slow step, so it is done at a few origins, and the tracker carries on from each.
  const std::size_t lessons = count > 400 ? 2 : count > 60 ? 4 : 12, between_lessons = (origins - 1) / lessons + 1;
  std::optional<Projection> projection;
  for (std::size_t done = 0; done < origins; ++done) {
    const std::size_t back = (origins - done) * test.stride, origin = count - back;
    const Figures history = figures.first(origin);
    if (!projection && std::ranges::count_if(history, [](double figure) { return std::isfinite(figure); }) < 3)
      continue;
    if (!projection || done % between_lessons == 0)
      projection =
          Projection(calendar, learn(calendar, history, projection ? projection->pattern() : Pattern{}), history);
    projection->catch_up(history);
    for (const auto& [target, to_come, guess, trials] :
         std::views::zip(targets, ahead, projection->guesses(ahead), test.trials)) {
      if (to_come.until == 0 || to_come.until > back) continue;
      const Trial trial{guess, naive_total(history, lag, to_come),
                        total(figures, origin + to_come.from, origin + to_come.until),
                        total(figures, std::clamp(target.from, back, count) - back, origin)};
      if (std::isfinite(trial.naive + trial.actual + trial.known)) trials.push_back(trial);
    }
  }
  return test;
}

// How far the latest figures are from the pattern, if they were set aside. One odd day is not enough.
std::optional<double> unconfirmed_shift(const Pattern& pattern, const Calendar& calendar, Figures figures) {
  std::vector<double> misses;
  for (std::size_t at = figures.size() - 1; at > 0 && std::isnan(pattern.kept[at]); --at)
    if (std::isfinite(figures[at]) && !pattern.is_closed(calendar.shares[at]))
      misses.push_back(pattern.scale.value(figures[at]) - pattern.hindsight[at].value.mean);
  if (misses.size() < (calendar.grain == Grain::day ? 2 : 1)) return {};
  return quantile(misses, 0.5);
}

bool runs_away(Figures figures, const std::vector<Stretch>& ahead, const std::vector<Guess>& guesses) {
  double largest = 0;
  for (const double figure : figures) largest = std::isfinite(figure) ? std::max(largest, std::abs(figure)) : largest;
  for (const auto& [to_come, guess] : std::views::zip(ahead, guesses)) {
    const double limit = 10 * largest * static_cast<double>(to_come.until - to_come.from) + 1e-6;
    if (!(std::abs(guess.mean) <= limit && std::sqrt(guess.variance) <= limit)) return true;
  }
  return false;
}

// With few trials the naive forecast often wins by luck, so it has to win by more. Among many zeros it wins on
// absolute errors while being no use, so it has to win on squared ones too.
bool naive_wins(const BackTest& test, const Outlook& outlook, double worth) {
  double lead = 0;
  for (const Trial& trial : test.trials | std::views::join)
    lead += std::pow(trial.actual - trial.guess.mean, 2) - std::pow(trial.actual - trial.naive, 2);
  return worth >= 3 && lead > 0 && outlook.error > outlook.naive_error * (1 + 2 / std::sqrt(worth)) + 1e-4;
}

// Trials that overlap say little more than one of them does.
double independent(const std::vector<Trial>& trials, std::size_t stride, Stretch ahead) {
  const auto count = static_cast<double>(trials.size());
  return std::min(count, 1 + (count - 1) * static_cast<double>(stride) / static_cast<double>(ahead.until));
}

// The model's own interval, stretched to fit its errors in the trials. The more of those, the more they decide.
Range interval(const Guess& guess, const std::vector<Trial>& trials, double worth, std::size_t history) {
  constexpr double model_worth = 4, shape_worth = 15;  // in independent trials
  std::vector<double> scores;
  for (const Trial& trial : trials) {
    // A history that was once flat made the model far too sure, which says little about it now.
    const double variance = std::max(trial.guess.variance, guess.variance / 25);
    if (trial.guess.variance > 0) scores.push_back((trial.actual - trial.guess.mean) / std::sqrt(variance));
  }
  if (scores.empty()) scores = {0}, worth = 0;
  // A freak among the trials counts as no more than a bad miss.
  std::vector<double> sizes(std::from_range, scores | std::views::transform([](double s) { return std::abs(s); }));
  const double bad_miss = std::max(3.0, 4 * quantile(std::move(sizes), 0.4));
  double squares = 0;
  for (double& score : scores) {
    score = std::clamp(score, -bad_miss, bad_miss);
    squares += score * score / static_cast<double>(scores.size());
  }
  const double overfit = 1 + 8 / static_cast<double>(history);  // the model was chosen to suit these very figures
  const double variance = std::lerp(overfit, squares, worth / (model_worth + worth));
  const double reach = std::sqrt(variance) * student_reach(model_worth + worth, 0.1);
  const auto bound = [&](double by_model, double share) {
    const double score = std::lerp(by_model, quantile(scores, share), worth / (worth + shape_worth));
    return guess.mean + score * std::sqrt(guess.variance);
  };
  return {guess.mean, std::min(guess.mean, bound(-reach, 0.1)), std::max(guess.mean, bound(reach, 0.9))};
}

}  // namespace

Result<Outlook> forecast(const Series& series, const std::vector<Stretch>& targets) {
  const Figures figures = series.figures;
  const std::size_t count = figures.size();
  std::size_t horizon = 0;
  std::vector<Stretch> ahead;
  for (const auto& [from, until] : targets) {
    if (from >= until || (!series.adds_up && until - from > 1))
      return fail(ErrorCode::bad_call, "A forecast is of one period, or of several that add up.");
    if (!std::isfinite(total(figures, std::min(from, count), std::min(until, count))))
      return fail(ErrorCode::unsupported, "Part of the period is past and has no figure, so its total is unknown.");
    ahead.push_back({std::max(from, count) - count, std::max(until, count) - count});
    horizon = std::max(horizon, ahead.back().until);
  }
  if (horizon == 0) return fail(ErrorCode::unsupported, "The period is over, so there is nothing to forecast.");
  const std::string purpose = fmt("A forecast {} ahead", counted(static_cast<int>(horizon), name_of(series.grain)));
  TRY(check_history(series, history_needed(series.grain, horizon), purpose));

  const Calendar calendar = calendar_of(series, count + horizon);
  const bool repeats_week = series.grain == Grain::day && (horizon < 28 || !calendar.has_season);
  const std::size_t lag = repeats_week ? 7 : calendar.has_season ? buckets_a_year(series.grain) : 1;
  BackTest test = back_test(calendar, figures, targets, ahead, lag);

  Outlook outlook{.allowed_for = calendar.allowed_for(), .is_seasonal = lag > 1};
  double happened = 0, worth = 0;
  for (const auto& [trials, to_come] : std::views::zip(test.trials, ahead)) {
    if (to_come.until == 0) continue;
    if (trials.empty()) return fail(ErrorCode::unsupported, purpose + " cannot be tested on a history with such gaps.");
    worth = std::max(worth, independent(trials, test.stride, to_come));
    for (const Trial& trial : trials) {
      ++outlook.trials;
      outlook.error += std::abs(trial.actual - trial.guess.mean);
      outlook.naive_error += std::abs(trial.actual - trial.naive);
      happened += std::abs(trial.known + trial.actual);
    }
  }
  for (double* error : {&outlook.error, &outlook.naive_error}) *error = happened > 0 ? *error / happened : 0;

  const Projection projection(calendar, learn(calendar, figures), figures);
  std::vector<Guess> guesses = projection.guesses(ahead);
  if (runs_away(figures, ahead, guesses))
    return fail(ErrorCode::unsupported,
                purpose + " would be far beyond any figure so far, so it could not be trusted.");
  const auto shift = unconfirmed_shift(projection.pattern(), calendar, figures);
  const std::vector<Guess> shifted = shift ? projection.guesses(ahead, *shift) : guesses;
  outlook.ends_unusually = shift.has_value();
  outlook.is_naive = naive_wins(test, outlook, worth) && std::isfinite(naive_total(figures, lag, {0, horizon}));
  if (outlook.is_naive) {
    outlook.error = outlook.naive_error;
    outlook.allowed_for = repeats_week ? "weekday" : lag > 1 ? "season" : "the latest level";
  }
  for (auto [target, to_come, guess, if_it_lasts, trials] :
       std::views::zip(targets, ahead, guesses, shifted, test.trials)) {
    if (outlook.is_naive) {
      guess.mean = naive_total(figures, lag, to_come);
      for (Trial& trial : trials) trial.guess.mean = trial.naive;
    }
    const double known = total(figures, std::min(target.from, count), std::min(target.until, count));
    auto [estimate, low, high] = interval(guess, trials, independent(trials, test.stride, to_come), count);
    if (shift) low = std::min(low, if_it_lasts.mean), high = std::max(high, if_it_lasts.mean);
    if (projection.pattern().is_never_negative) low = std::max(low, 0.0);
    outlook.targets.push_back({known + estimate, known + low, known + high});
  }
  return outlook;
}

}  // namespace crossfoot::analysis

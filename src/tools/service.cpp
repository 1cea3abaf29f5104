#include "tools/service.h"

#include "core/enums.h"
#include "tools/exports.h"
#include "workflow/warehouse_source.h"

namespace crossfoot::tools {
namespace {

const Handlers& handlers() {
  static const Handlers all = [] {
    Handlers merged = question_handlers();
    merged.merge(contrast_handlers()), merged.merge(catalog_handlers()), merged.merge(library_handlers());
    return merged;
  }();
  return all;
}

std::string name_for(const workflow::SessionOptions& options) {
  const std::filesystem::path& given = options.given_source();
  std::error_code ignored;
  if (is_url(given.string()))
    return std::filesystem::path(split(workflow::shown_source(given), '?').front()).filename().string();
  return given.empty() ? "Retail demo" : std::filesystem::canonical(given, ignored).filename().string();
}

bool is_plain_question(const Tool& tool, const Json& arguments, const Call& call) {
  return tool.name == "ask" && !call.upload && arguments.size() == 1 && arguments.contains("question") &&
         arguments["question"].is_string();
}

Result<workflow::Session> session_at(Desk& desk, const Call& call, const Json& arguments) {
  desk.source->refresh();
  workflow::SessionOptions options = desk.source->options();
  options.user = call.who.user;
  options.is_guest = call.who.is_guest;
  options.is_visitor = call.who.is_visitor;
  // A role is of the served model. An upload is its uploader's own.
  options.role = desk.is_upload() ? "" : call.who.role;
  options.may_settle = desk.is_upload() || call.who.curates;
  if (desk.is_upload()) options.policy.show_personal = desk.reveals;
  options.mode = enum_named<workflow::Mode>(arguments.value("mode", "")).value_or(options.mode);
  options.correlation_id = call.correlation_id;
  if (call.on_stage)
    options.on_stage = [&call](workflow::Stage stage, std::string_view reading) {
      call.on_stage(name_of(stage), reading, -1);
    };
  return desk.source->session(std::move(options)).transform_error([&](Error error) {
    if (error.code == ErrorCode::bad_call && arguments.contains("mode") && error.subject.empty()) return error;
    // The cause may name paths, and what a role hides.
    return Error{ErrorCode::busy,
                 call.who.curates ? error.message : "The source cannot be read just now. Its owner can see why."};
  });
}

}  // namespace

Service::Service(const std::shared_ptr<workflow::SharedSource>& source, UploadLimits limits)
    : served_(std::make_shared<Desk>(nullptr, source, name_for(source->options()))),
      uploads_(source->options(), std::move(limits)) {}

Result<std::unique_ptr<Service>> Service::open(workflow::SessionOptions options, UploadLimits limits) {
  options.is_served = true;
  std::unique_ptr<Service> service(
      new Service(TRY(workflow::SharedSource::open(std::move(options))), std::move(limits)));
  TRY(service->admit(service->owner()));
  return service;
}

Identity Service::owner() const {
  const workflow::SessionOptions& options = served_->source->options();
  return {options.user, options.role, options.is_guest, options.role.empty()};
}

Result<> Service::admit(const Identity& who) {
  served_->source->refresh();
  workflow::SessionOptions options = served_->source->options();
  options.role = who.role;
  return served_->source->session(std::move(options)).transform([](const workflow::Session&) {});
}

Result<std::shared_ptr<Desk>> Service::desk_for(const Call& call) {
  return call.upload ? uploads_.find(call) : served_;
}

Result<Json> Service::call(const Tool& tool, Json arguments, const Call& call) {
  arguments = TRY(checked_arguments(tool, std::move(arguments)));
  const std::shared_ptr<Desk> desk = TRY(desk_for(call));
  const bool may_repeat = is_plain_question(tool, arguments, call) && desk->source->options().uses_caches;
  std::string circumstances = may_repeat ? desk->source->circumstances() : "";
  Visit visit{arguments, call, *desk, TRY(session_at(*desk, call, arguments))};
  if (tool.is_for_curator && !visit.session.options().may_settle)
    return fail(ErrorCode::denied, "Only a curator may do that.");
  Json result = TRY(handlers().at(tool.name)(visit));
  if (may_repeat) repeats_.note(visit, result, std::move(circumstances));
  if (tool.name == "status") result["upload_bytes"] = uploads_.limits().bytes;
  return result;
}

std::optional<std::string> Service::recall(const Tool& tool, const Json& arguments, const Call& call) {
  return is_plain_question(tool, arguments, call) ? repeats_.answer(arguments["question"], call, *served_)
                                                  : std::nullopt;
}

Result<std::string> Service::download(const std::string& handle, const std::string& extension, const Call& call) {
  const Json arguments = {{"handle", handle}};
  const std::shared_ptr<Desk> desk = TRY(desk_for(call));
  const Visit visit{arguments, call, *desk, TRY(session_at(*desk, call, arguments))};
  return exported_bytes("answer." + extension, *TRY(visit.answered_turn()), visit.session);
}

}  // namespace crossfoot::tools

#include "server/routes.h"

#include <algorithm>

#include "core/enums.h"
#include "mcp/protocol.h"
#include "server/access.h"
#include "server/openapi.h"
#include "server/page.h"
#include "server/replies.h"
#include "tools/answer_json.h"

namespace crossfoot::server {
namespace {

// For the headings of an upload's parts.
constexpr std::int64_t framing_bytes = 64 << 10;

class Turnaround : public std::enable_shared_from_this<Turnaround> {
 public:
  Turnaround(const Request& request, Site& site) : request_(request), site_(site) {}
  Turnaround(const Turnaround&) = delete;
  // Only now has a stream ended.
  ~Turnaround() { site_.monitor.record(exchange_); }

  Response respond() {
    if (const Result<> done = guarded([&] { return route(); }); !done) {
      response_.status = response_.status == 200 ? status_for(done.error()) : response_.status;
      give_json(told(done.error()), response_);
      if (response_.status == 401) response_.headers.emplace_back("WWW-Authenticate", "Bearer");
      if (response_.status == 429 || response_.status == 503)
        response_.headers.emplace_back("Retry-After", fmt("{}", site_.rate.seconds_to_wait()));
    }
    exchange_.status = response_.status;
    // A client that is slow to read holds no place.
    if (!response_.stream) cancellation_.reset();
    return std::exchange(response_, {});
  }

 private:
  using Work = std::function<Result<Json>(const tools::Call&)>;

  template <class Task>
  std::invoke_result_t<Task> guarded(const Task& task) try {
    return task();
  } catch (const std::exception& error) {
    exchange_.fault = error.what();
    return fail(ErrorCode::internal,
                "Crossfoot met a fault of its own. The server's log has it, under this request's correlation ID.");
  }

  Json told(const Error& error) {
    exchange_.outcome = name_of(error.code);
    return tools::to_json(error);
  }

  Result<> give(const Json& json) { return give_json(json, response_), Result<>(); }

  Result<> takes(const char* route, const char* method) {
    exchange_.route = route;
    if (request_.method() == method || (request_.method() == "HEAD" && std::string_view(method) == "GET")) return {};
    response_.status = 405;
    response_.headers.emplace_back("Allow", method);
    return fail(ErrorCode::bad_call, fmt("This route takes {}.", method));
  }

  Result<> route() {
    const std::string& path = request_.path();
    TRY(check_host_and_origin(request_, site_.settings));
    if (path == "/api/health") return takes("health", "GET").and_then([&] { return give({{"status", "ok"}}); });
    if (path == "/api/ready") return ready();
    if (path == "/api/openapi.json") return takes("openapi", "GET").and_then([&] { return give(openapi()); });
    if (path == "/metrics") return metrics();
    if (path == "/mcp") return mcp();
    if (path == "/api/upload") return request_.method() == "DELETE" ? erase() : upload();
    if (path == "/api/export") return download();
    if (path == "/api/cancel") return cancel();
    const tools::Tool* tool = path.starts_with("/api/") ? tools::find_tool(std::string_view(path).substr(5)) : nullptr;
    return tool != nullptr ? call_tool(*tool) : page();
  }

  Result<> page() {
    const auto file =
        std::ranges::find(page_files(), request_.path() == "/" ? "/index.html" : request_.path(), &PageFile::path);
    if (file == page_files().end())
      return fail(ErrorCode::unknown_id, "There is no such route. /api/openapi.json lists them.");
    TRY(takes("page", "GET"));
    response_.type = media_type(file->path);
    response_.body = file->bytes;
    // Its name holds its hash.
    if (file->path.starts_with("/assets/")) response_.headers.front().second = "max-age=31536000, immutable";
    return {};
  }

  Result<> ready() {
    TRY(takes("ready", "GET"));
    return site_.service.admit(site_.service.owner()) ? give({{"status", "ready"}})
                                                      : fail(ErrorCode::busy, "The source cannot be read.");
  }

  Result<> admit(const char* route, const char* method) {
    TRY(takes(route, method));
    const Result<tools::Identity> admitted = authenticate(request_, site_.settings, site_.service.owner(), response_);
    // Anyone can become a new visitor.
    TRY(site_.rate.take(admitted && !admitted->is_visitor ? admitted->key() : address_of(request_, site_.settings)));
    who_ = TRY(admitted);
    exchange_.user = who_.user;
    if (request_.header("Content-Encoding").value_or("identity") == "identity") return {};
    response_.status = 415;
    return fail(ErrorCode::bad_call, "Send the body with no Content-Encoding.");
  }

  Result<Json> read_json() {
    const std::string body = TRY(request_.read_body(site_.settings.request_bytes));
    return parse_json(body.empty() ? "{}" : body, max_keys_in_a_request).transform_error([](const Error& error) {
      return Error{ErrorCode::bad_call, "The body is " + error.message};
    });
  }

  Result<> start_work() {
    cancellation_ = TRY(
        site_.workload.start(who_, exchange_.correlation_id, [request = request_] { return request.is_abandoned(); }));
    return {};
  }

  [[nodiscard]] tools::Call call(bool is_of_upload) const {
    static const Cancellation never;
    return {who_, cancellation_ ? *cancellation_ : never,
            is_of_upload ? std::optional(read_cookie(request_, "upload")) : std::nullopt,
            request_.parameter("upload").value_or(""), exchange_.correlation_id};
  }

  // A misspelling must not be answered from the other source.
  [[nodiscard]] Result<bool> is_of_upload() const {
    const auto source = request_.parameter("source");
    if (source ? source == "upload" : !request_.parameter("upload")) return source.has_value();
    return fail(ErrorCode::bad_call, "For an upload, give source=upload.");
  }

  Result<Json> run(const Work& work, const tools::Call& with) {
    Result<Json> result = guarded([&] { return work(with); });
    if (result && result->contains("state")) exchange_.outcome = result->at("status");
    return result;
  }

  [[nodiscard]] bool wants_stream() const {
    return request_.header("Accept").value_or("").contains("text/event-stream");
  }

  // As one document, or as its stages and then that.
  Result<> deliver(bool of_upload, Work work) {
    TRY(start_work());
    if (!wants_stream()) return give(TRY(run(work, call(of_upload))));
    response_.type = "text/event-stream";
    response_.headers.emplace_back("X-Accel-Buffering", "no");
    response_.stream = [self = shared_from_this(), of_upload, work = std::move(work)](const Response::Write& write) {
      return self->stream(work, self->call(of_upload), write);
    };
    return {};
  }

  std::string stream(const Work& work, tools::Call with, const Response::Write& write) {
    with.on_stage = [&](std::string_view stage, std::string_view detail, double fraction) {
      Json data = {{"stage", stage}, {"correlation_id", exchange_.correlation_id}};
      if (!detail.empty()) data["detail"] = detail;
      if (fraction >= 0) data["fraction"] = fraction;
      write(event("stage", data));
    };
    with.on_stage("accepted", "", -1);
    const Result<Json> result = run(work, with);
    cancellation_.reset();
    return result ? event("result", *result) : event("error", told(result.error()));
  }

  Result<> call_tool(const tools::Tool& tool) {
    TRY(admit(tool.name.c_str(), "POST"));
    const bool of_upload = TRY(is_of_upload());
    Json arguments = TRY(read_json());
    if (auto text = wants_stream() ? std::nullopt : site_.service.recall(tool, arguments, call(of_upload))) {
      exchange_.outcome = "answered";
      response_.type = "application/json";
      response_.body = std::move(*text);
      return {};
    }
    return deliver(of_upload, [&service = site_.service, &tool, arguments = std::move(arguments)](
                                  const tools::Call& with) { return service.call(tool, arguments, with); });
  }

  Result<> upload() {
    TRY(admit("upload", "POST"));
    const auto intake = std::make_shared<tools::Intake>(
        TRY(site_.service.uploads().begin(call(true), request_.length() - framing_bytes)));
    TRY(request_.read_files([&](std::string_view name) { return intake->start_file(name); },
                            [&](std::string_view bytes) { return intake->add(bytes); }));
    set_cookie(request_, "upload", intake->secret(), response_);
    return deliver(true, [&service = site_.service, intake](tools::Call with) -> Result<Json> {
      with.upload = intake->secret();
      with.upload_id.clear();
      TRY(service.uploads().open(std::move(*intake), with));
      return service.call(*tools::find_tool("describe_data"), Json::object(), with);
    });
  }

  Result<> erase() {
    TRY(admit("erase", "DELETE"));
    TRY(site_.service.uploads().erase(call(true)));
    set_cookie(request_, "upload", "", response_);
    return give({{"status", "erased"}});
  }

  // For a route that is no tool.
  Result<Json> read_arguments() {
    const Json& operation = openapi()["paths"][request_.path()]["post"];
    return tools::checked_arguments(
        {.name = exchange_.route, .input = operation["requestBody"]["content"]["application/json"]["schema"]},
        TRY(read_json()));
  }

  Result<> download() {
    TRY(admit("export", "POST"));
    const Json arguments = TRY(read_arguments());
    const std::string format = arguments["format"];
    TRY(start_work());
    response_.body = TRY(site_.service.download(arguments["handle"], format, call(TRY(is_of_upload()))));
    response_.type = media_type("." + format);
    response_.headers.emplace_back(
        "Content-Disposition", fmt("attachment; filename=\"{}.{}\"", format == "json" ? "receipt" : "answer", format));
    return {};
  }

  Result<> cancel() {
    TRY(admit("cancel", "POST"));
    return give({{"cancelled", site_.workload.cancel(who_, TRY(read_arguments())["correlation_id"])}});
  }

  Result<> metrics() {
    TRY(admit("metrics", "GET"));
    if (who_.is_guest && !who_.curates) return fail(ErrorCode::denied, "Only a curator may read the metrics.");
    const Listener* listener = site_.listener;
    response_.type = "text/plain; version=0.0.4";
    response_.body =
        site_.monitor.metrics({{"crossfoot_calls_under_way", site_.workload.count()},
                               {"crossfoot_connections", listener != nullptr ? listener->connections() : 0},
                               {"crossfoot_uploads", site_.service.uploads().count()}});
    return {};
  }

  Result<> mcp() {
    exchange_.route = "mcp";
    if (site_.settings.hosts.empty())
      return fail(ErrorCode::busy,
                  "MCP is off until the server has a list of hosts: start it with --allow-host localhost.");
    if (!has_listed_host(request_, site_.settings))
      return fail(ErrorCode::denied, "MCP is served only to the hosts that are listed.");
    TRY(admit("mcp", "POST"));
    const Result<Json> message =
        parse_json(TRY(request_.read_body(site_.settings.request_bytes)), max_keys_in_a_request);
    TRY(start_work());
    const auto [status, reply] =
        mcp::respond(message, [&](const char* name) { return request_.header(name); }, site_.service, call(false));
    response_.status = status;
    return reply.is_null() ? Result<>() : give(reply);
  }

  Request request_;
  Site& site_;
  Exchange exchange_{tools::correlation_id_for(request_.header("traceparent").value_or("")), "unknown"};
  Response response_ = guarded_response(exchange_.correlation_id);
  tools::Identity who_;
  std::shared_ptr<const Cancellation> cancellation_;  // and with it a place in the workload
};

}  // namespace

Response respond(const Request& request, Site& site) { return std::make_shared<Turnaround>(request, site)->respond(); }

}  // namespace crossfoot::server

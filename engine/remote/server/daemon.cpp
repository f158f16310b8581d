#include "engine/remote/server/daemon.h"

#include "engine/remote/extension.h"

#include <nlohmann/json.hpp>

namespace weedscope::remote {
namespace {

bool skip(std::string_view& path, std::string_view start)
{
    const bool found = path.starts_with(start);
    path.remove_prefix(found ? start.size() : 0);
    return found;
}

[[noreturn]] void refuseUnknown()
{
    throw Refusal(NotFound, "the server has nothing for this method and path");
}

Message said(const Json& json)
{
    return {textOf(json)};
}

Json metadataOf(const ModelFile& file)
{
    const Graph& graph = file.model.graph;
    const auto one = [](const char* name, const char* type, const Json& shape) {
        return Json::array({{{"name", name}, {"datatype", type}, {"shape", shape}}});
    };
    return {{"name", file.name()},
            {"versions", {"1"}},
            {"platform", "weedscope"},
            {"inputs", one(inputName, "UINT8", {-1, graph.input.height, graph.input.width, graph.input.channels})},
            {"outputs", one(outputName, "INT32", {-1, graph.scoreCount()})}};
}

} // namespace

Daemon::Daemon(ModelFile model, EngineOpener open, DaemonOptions options)
    : m_options(std::move(options))
    , m_shelf(std::move(model), std::move(open), m_options.http.limits)
    , m_power(openMeter(device(), m_options.meter))
    , m_http(m_options.http, [this](const Request& request) { return route(request); })
{
}

Message Daemon::route(const Request& request)
{
    std::string_view path = request.path;
    if (path.ends_with('/'))
        path.remove_suffix(1);
    if (skip(path, "/v2/models/"))
        return routeModel(request, path);
    if (skip(path, "/v2/weedscope"))
        return routeExtension(request, path);
    if (request.method == "GET" && path == "/v2")
        return said({{"name", "weedscope-board"},
                     {"version", m_options.version},
                     {"extensions", {"binary_tensor_data", extensionName}}});
    if (request.method == "GET" && (path == "/v2/health/live" || path == "/v2/health/ready"))
        return said({{path.substr(path.rfind('/') + 1), true}});
    refuseUnknown();
}

Message Daemon::routeModel(const Request& request, std::string_view path)
{
    const std::string_view name = path.substr(0, path.find('/'));
    const ModelShelf::Entry model = m_shelf.find(name);
    path.remove_prefix(name.size());
    skip(path, "/versions/1");
    if (request.method == "POST" && (path == "/infer" || path == "/profile" || path == "/trace"))
        return infer(request, model, path);
    if (request.method == "GET" && path.empty())
        return said(metadataOf(model->file));
    if (request.method == "GET" && path == "/ready")
        return said({{"name", name}, {"ready", true}});
    refuseUnknown();
}

Message Daemon::routeExtension(const Request& request, std::string_view path)
{
    if (request.method == "GET" && path.empty())
        return said(status());
    if (request.method == "POST" && path == "/power")
        return said({{"id", m_power.start()}});
    if (request.method == "POST" && skip(path, "/power/"))
        return said(toJson(m_power.finish(path)));
    if (request.method != "PUT" || !skip(path, "/models/"))
        refuseUnknown();
    if (m_options.http.token.empty())
        throw Refusal(Forbidden, "only a server that was started with --token-file takes models");
    m_shelf.upload(std::string(path), request.bytes);
    return said({{"name", path}, {"hash", contentHash(request.bytes)}});
}

Json Daemon::status() const
{
    Json models = Json::array();
    for (const ModelShelf::Entry& model : m_shelf.all())
        models.push_back({{"name", model->file.name()},
                          {"hash", model->file.hash},
                          {"classes", model->file.model.classes},
                          {"score_scale", model->file.model.calibration.scoreScale}});
    const Limits& limits = m_options.http.limits;
    return {{"device", toJson(device())},
            {"meter", toJson(m_power.listing())},
            {"models", models},
            {"limits",
             {{"batch", limits.batch},
              {"body_bytes", limits.bodyBytes},
              {"connections", limits.connections},
              {"uploaded_models", m_options.http.token.empty() ? 0 : limits.uploadedModels}}}};
}

// A whole batch would keep a simulation, and so the daemon's exit, for minutes.
void Daemon::inParts(const ModelShelf::Entry& model, std::span<const std::uint8_t> pixels,
                     const std::function<void(Engine&, std::span<const std::uint8_t>)>& work)
{
    const std::size_t part =
        device().timeOrigin == Origin::Simulated ? 4 * model->file.model.graph.input.size() : pixels.size();
    for (std::size_t at = 0; at < pixels.size(); at += part) {
        if (m_stopping)
            throw Refusal(Unavailable, "the server is stopping");
        m_shelf.run(model,
                    [&](Engine& engine) { work(engine, pixels.subspan(at, std::min(part, pixels.size() - at))); });
    }
}

Message Daemon::infer(const Request& request, const ModelShelf::Entry& model, std::string_view action)
{
    using Pixels = std::span<const std::uint8_t>;
    const Graph& graph = model->file.model.graph;
    const InferRequest asked(Body::split(request.bytes, request.jsonLength), graph.input, model->file.hash,
                             action == "/trace" ? 1 : m_options.http.limits.batch);
    if (action == "/profile") {
        Profile profile;
        inParts(model, asked.pixels(), [&](Engine& engine, Pixels part) { profile.add(engine.profile(part)); });
        return said(toJson(profile, graph, device().timeOrigin));
    }
    Tensors tensors(1);
    if (action == "/trace") {
        inParts(model, asked.pixels(), [&](Engine& engine, Pixels picture) { tensors = engine.trace(picture); });
        std::vector<std::string> names = {inputName};
        std::ranges::transform(graph.layers, std::back_inserter(names), &Layer::name);
        return asked.answer(model->file.name(), names, tensors);
    }
    inParts(model, asked.pixels(), [&](Engine& engine, Pixels part) {
        std::ranges::copy(scoresOf(engine, graph, part), std::back_inserter(tensors[0]));
    });
    return asked.answer(model->file.name(), {outputName}, tensors);
}

} // namespace weedscope::remote

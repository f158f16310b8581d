#pragma once

#include "engine/remote/server/http_server.h"
#include "engine/remote/server/model_shelf.h"
#include "engine/remote/server/power_watch.h"

#include <atomic>

namespace weedscope::remote {

struct DaemonOptions {
    HttpOptions http = {};
    /// Empty for the one that covers the device.
    std::string meter = {};
    std::string version = {};
};

/// Serves an engine by the Open Inference Protocol while it lives.
class Daemon {
public:
    /// Throws Error.
    Daemon(ModelFile model, EngineOpener open, DaemonOptions options);
    ~Daemon() { m_stopping = true; }
    Daemon(const Daemon&) = delete;
    Daemon& operator=(const Daemon&) = delete;

    [[nodiscard]] Address address() const { return m_http.address(); }
    [[nodiscard]] const Device& device() const { return m_shelf.device(); }

private:
    Message route(const Request& request);
    Message routeModel(const Request& request, std::string_view path);
    Message routeExtension(const Request& request, std::string_view path);
    Message infer(const Request& request, const ModelShelf::Entry& model, std::string_view action);
    void inParts(const ModelShelf::Entry& model, std::span<const std::uint8_t> pixels,
                 const std::function<void(Engine&, std::span<const std::uint8_t>)>& work);
    [[nodiscard]] Json status() const;

    DaemonOptions m_options;
    ModelShelf m_shelf;
    PowerWatch m_power;
    std::atomic<bool> m_stopping = false;
    /// Last, so that requests come only while the rest is there.
    HttpServer m_http;
};

} // namespace weedscope::remote

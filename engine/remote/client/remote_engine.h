#pragma once

#include "engine/engines/engine.h"
#include "engine/engines/engine_options.h"
#include "engine/model/model.h"

#include <stop_token>

namespace weedscope::remote {

/// The engine of one server's address, or of several with commas between. See also CallerScope. Throws Error.
std::unique_ptr<Engine> makeRemoteEngine(const std::string& id, const ModelFile& model, const EngineOptions& options);

struct ConnectionTest {
    Device device;
    /// Known only of our own servers.
    std::vector<std::string> models;
    /// Of a request that carries no picture.
    double roundTripMs = 0;
};

/// Of one server. Throws Error.
ConnectionTest testConnection(const std::string& address, const EngineOptions& options, const std::stop_token& stop);

} // namespace weedscope::remote

#include "engine/remote/client/greeting.h"

#include "engine/remote/extension.h"
#include "engine/remote/protocol.h"

#include <nlohmann/json.hpp>

namespace weedscope::remote {
namespace {

constexpr const char* notAServer = "what answers there does not speak the Open Inference Protocol";

Json serverMetadata(Link& link)
try {
    return link.json({.path = "/v2"});
} catch (const Refusal& refusal) {
    if (refusal.status == NotFound || refusal.status == BadRequest)
        throw Unreachable(notAServer);
    throw;
}

} // namespace

Greeting greet(Link& link)
try {
    const Json server = serverMetadata(link);
    const std::string name = server.at("name");
    const std::string program = name + ' ' + server.value("version", "");
    const Json extensions = server.value("extensions", Json::array());
    if (std::count(extensions.begin(), extensions.end(), Json(extensionName)) == 0)
        return {.device = {name, program}};

    const Json status = link.json({.path = "/v2/weedscope"});
    const Json& limits = status.at("limits");
    Greeting greeting{.isOurs = true,
                      .device = deviceFrom(status.at("device")),
                      .meter = meterFrom(status.at("meter")),
                      .takesModels = limits.at("uploaded_models") > 0,
                      .largestBatch = limits.at("batch"),
                      .largestBody = limits.at("body_bytes")};
    greeting.device.driver += ", served by " + program;
    for (const Json& model : status.at("models"))
        greeting.hashes[model.at("name")] = model.at("hash");
    return greeting;
} catch (const Json::exception&) {
    throw Error(notAServer);
}

} // namespace weedscope::remote

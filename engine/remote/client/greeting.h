#pragma once

#include "engine/power/meter.h"
#include "engine/remote/client/link.h"

#include <map>

namespace weedscope::remote {

/// What a server says of itself.
struct Greeting {
    /// Whether it has our extension. If not, only the device's name and driver are known: those of the server.
    bool isOurs = false;
    Device device;
    MeterListing meter = {};
    /// By the models' names.
    std::map<std::string, std::string> hashes = {};
    bool takesModels = false;
    /// For other servers, what the usual settings of Triton and of an ingress allow.
    std::size_t largestBatch = 32;
    std::size_t largestBody = 4 << 20;
};

/// Throws as Link does.
Greeting greet(Link& link);

} // namespace weedscope::remote

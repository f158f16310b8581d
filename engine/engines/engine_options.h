#pragma once

#include <filesystem>

namespace weedscope {

/// What some engines need besides their id. No project stores these.
struct EngineOptions {
    /// For a server: the token that it asks for, and a certificate to trust for https.
    std::filesystem::path tokenFile = {};
    std::filesystem::path certificateFile = {};
    /// For an OpenCL device: a program that was compiled beforehand.
    std::filesystem::path aocxFile = {};

    bool operator==(const EngineOptions&) const = default;
};

} // namespace weedscope

#pragma once

#include "engine/core/error.h"
#include "engine/core/files.h"

#include <chrono>
#include <cstdint>

// What client and server agree on: the Open Inference Protocol v2, and our extension of it. See docs/remote.md.
namespace weedscope::remote {

inline constexpr const char* inputName = "image";
inline constexpr const char* outputName = "scores";
inline constexpr const char* jsonLengthHeader = "Inference-Header-Content-Length";
inline constexpr const char* extensionName = "weedscope";
/// A request with this parameter is refused by a server that has another model under the name.
inline constexpr const char* hashParameter = "weedscope_model_hash";

enum Status : std::uint16_t {
    Ok = 200,
    BadRequest = 400,
    Unauthorized = 401,
    Forbidden = 403,
    NotFound = 404,
    TimedOut = 408,
    Conflict = 409,
    LengthRequired = 411,
    TooLarge = 413,
    TooMany = 429,
    Fault = 500,
    Unavailable = 503,
};

/// A request that is answered with this status and {"error": message}.
class Refusal : public Error {
public:
    Refusal(Status code, const std::string& message) : Error(message), status(code) {}

    Status status;
};

/// Of a server. They suit a board with 512 MB.
struct Limits {
    std::size_t headerBytes = 16384;
    std::size_t bodyBytes = 32 * mebibyte;
    /// Of all the requests under way.
    std::size_t allBodiesBytes = 128 * mebibyte;
    std::size_t batch = 256;
    std::size_t uploadedModels = 8;
    /// Of one picture in an uploaded model, which each thread must hold.
    std::size_t tensorBytes = 32 * mebibyte;
    int connections = 64;
    /// For a request's headers, from the end of the last answer.
    std::chrono::milliseconds idle = std::chrono::seconds(10);
    /// For a body to arrive, and for an answer to be taken.
    std::chrono::milliseconds transfer = std::chrono::seconds(60);
};

} // namespace weedscope::remote

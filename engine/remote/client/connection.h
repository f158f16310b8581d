#pragma once

#include "engine/core/error.h"
#include "engine/remote/address.h"
#include "engine/remote/messages.h"

#include <chrono>
#include <stop_token>

namespace weedscope::remote {

/// A failure that may pass.
class Unreachable : public Error {
public:
    using Error::Error;
};

/// The peer closed the connection, as a server does with one that has been idle.
class Dropped : public Unreachable {
public:
    Dropped() : Unreachable("the connection was closed before an answer came") {}
};

struct Call {
    const char* method = "GET";
    std::string path;
    /// With no JSON, the tensors are the whole body. Neither is copied.
    Body body = {};
    /// Beyond the usual patience.
    std::chrono::milliseconds extraTime = {};
};

struct Reply {
    int status = 0;
    std::string bytes;
    std::string jsonLength;

    [[nodiscard]] Body body() const { return Body::split(bytes, jsonLength); }
};

/// One kept-alive connection. It follows no proxy and no redirect.
class Connection {
public:
    Connection() = default;
    virtual ~Connection() = default;
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// It connects at the first call. Without a certificate file, the system's authorities are trusted.
    static std::unique_ptr<Connection> to(const Address& address, const std::string& token,
                                          const std::filesystem::path& certificateFile);

    /// Throws Unreachable, Cancelled, or Error for a certificate that is not trusted.
    virtual Reply exchange(const Call& call, std::chrono::milliseconds patience, const std::stop_token& stop) = 0;
};

} // namespace weedscope::remote

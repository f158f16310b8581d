#pragma once

#include "engine/remote/address.h"
#include "engine/remote/messages.h"
#include "engine/remote/protocol.h"

#include <functional>

namespace weedscope::remote {

struct Request {
    std::string_view method;
    std::string_view path;
    std::string_view bytes;
    std::string jsonLength;
};

struct HttpOptions {
    HostAndPort listen = HostAndPort::parse("127.0.0.1:8000");
    std::string token = {};
    /// PEM files, for TLS.
    std::filesystem::path certificateFile = {};
    std::filesystem::path keyFile = {};
    Limits limits = {};
};

/// Listens while it lives, and hands on each request that may be served and is within the limits.
class HttpServer {
public:
    /// Called on many threads. What it throws is answered as an error.
    using Handler = std::function<Message(const Request&)>;

    /// Throws Error, also for an address beyond this machine without a token.
    HttpServer(const HttpOptions& options, Handler handler);
    ~HttpServer();
    HttpServer(const HttpServer&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;

    /// With the port that was chosen.
    [[nodiscard]] Address address() const;

private:
    class Listener;
    std::unique_ptr<Listener> m_listener;
};

} // namespace weedscope::remote

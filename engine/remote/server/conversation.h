#pragma once

#include "engine/remote/server/http_server.h"
#include "engine/remote/wire.h"

namespace weedscope::remote {

/// The requests of one connection. cpp-httplib parses their headers and writes the answers; a body is read only once
/// its request is admitted.
class Conversation : private httplib::Server {
public:
    /// `bodiesBytes` counts the bodies that all conversations hold.
    Conversation(Wire& wire, const HttpOptions& options, const HttpServer::Handler& handler,
                 std::atomic<std::size_t>& bodiesBytes);

    /// Until the peer leaves, falls silent or sends something after which no request can be told from a body.
    void serve();
    /// Answers the first request with a 503.
    void turnAway();

private:
    bool serveOne(std::chrono::milliseconds patience);
    void admit(const httplib::Request& request) const;
    [[nodiscard]] std::size_t bodyLength(const httplib::Request& request) const;
    Message answer(const httplib::Request& request);
    void respond(const httplib::Request& request, httplib::Response& response);

    Wire& m_wire;
    const HttpOptions& m_options;
    const HttpServer::Handler& m_handler;
    std::atomic<std::size_t>& m_bodiesBytes;
    bool m_turnedAway = false;
    bool m_readWhole = false;
};

} // namespace weedscope::remote

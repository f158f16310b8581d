#include "engine/remote/server/conversation.h"

#include "engine/remote/token.h"

#include <fmt/core.h>

#include <charconv>

namespace weedscope::remote {
namespace {

void setError(httplib::Response& response, int status, const std::string& message)
{
    response.status = status;
    response.set_content(errorJson(message), "application/json");
    if (status == Unauthorized)
        response.set_header("WWW-Authenticate", "Bearer");
}

// A page can reach loopback by a name of its own, which Host shows, or across sites, which the other two show.
bool mayBeFromWebPage(const httplib::Request& request)
try {
    const std::string site = request.get_header_value("Sec-Fetch-Site");
    return request.has_header("Origin") || (!site.empty() && site != "none") ||
           (request.has_header("Host") && !HostAndPort::parse(request.get_header_value("Host"), 0).isLoopback());
} catch (const Error&) {
    return true;
}

class Share {
public:
    Share(std::atomic<std::size_t>& total, std::size_t bytes) : m_total(total), m_bytes(bytes) { total += bytes; }
    ~Share() { m_total -= m_bytes; }
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;

private:
    std::atomic<std::size_t>& m_total;
    std::size_t m_bytes;
};

} // namespace

Conversation::Conversation(Wire& wire, const HttpOptions& options, const HttpServer::Handler& handler,
                           std::atomic<std::size_t>& bodiesBytes)
    : m_wire(wire)
    , m_options(options)
    , m_handler(handler)
    , m_bodiesBytes(bodiesBytes)
{
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
        respond(request, response);
        return HandlerResponse::Handled;
    });
    set_error_handler(Handler([](const httplib::Request& /*request*/, httplib::Response& response) {
        if (response.body.empty())
            setError(response, response.status, "this is not an HTTP request, or its headers are too long");
    }));
    set_post_routing_handler([this](const httplib::Request& /*request*/, httplib::Response& response) {
        response.headers.erase("Keep-Alive");
        if (!m_readWhole && !response.has_header("Connection"))
            response.set_header("Connection", "close");
    });
}

void Conversation::serve()
{
    while (serveOne(m_options.limits.idle)) {
    }
    m_wire.linger(std::chrono::seconds(2));
}

void Conversation::turnAway()
{
    constexpr std::chrono::milliseconds moment(200);
    m_turnedAway = true;
    serveOne(moment);
    m_wire.linger(moment);
}

bool Conversation::serveOne(std::chrono::milliseconds patience)
{
    m_wire.allow(patience, m_options.limits.headerBytes);
    m_readWhole = false;
    bool closed = false;
    const auto plainAnswerOnly = [](httplib::Request& request) {
        request.ranges.clear();
        request.headers.erase("Accept-Encoding");
    };
    return process_request(m_wire, false, closed, plainAnswerOnly) && m_wire.flush() && m_readWhole && !closed;
}

void Conversation::admit(const httplib::Request& request) const
{
    if (m_turnedAway)
        throw Refusal(Unavailable,
                      fmt::format("the server has its limit of {} connections", m_options.limits.connections));
    if (m_options.token.empty()) {
        if (mayBeFromWebPage(request))
            throw Refusal(Forbidden, "without a token, this server answers only programs that call it as localhost");
        return;
    }
    const bool isHealth = request.method == "GET" && bodyLength(request) == 0 &&
                          (request.path == "/v2/health/live" || request.path == "/v2/health/ready");
    if (!isHealth && !bearsToken(request.get_header_value("Authorization"), m_options.token))
        throw Refusal(Unauthorized, "the token is missing or wrong");
}

std::size_t Conversation::bodyLength(const httplib::Request& request) const
{
    if (request.has_header("Transfer-Encoding"))
        throw Refusal(LengthRequired, "a body needs a Content-Length, and cannot be chunked");
    if (request.has_header("Content-Encoding") && request.get_header_value("Content-Encoding") != "identity")
        throw Refusal(BadRequest, "a body cannot be compressed");
    if (!request.has_header("Content-Length"))
        return 0;
    const std::string text = request.get_header_value("Content-Length");
    std::uint64_t length = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), length);
    if (failure != std::errc() || *end != '\0' || request.get_header_value_count("Content-Length") > 1)
        throw Refusal(BadRequest, "Content-Length must be one number");
    if (length > m_options.limits.bodyBytes)
        throw Refusal(TooLarge,
                      fmt::format("the body is larger than the limit of {} bytes", m_options.limits.bodyBytes));
    return static_cast<std::size_t>(length);
}

Message Conversation::answer(const httplib::Request& request)
{
    admit(request);
    const std::size_t length = bodyLength(request);
    const Share share(m_bodiesBytes, length);
    if (length > 0 && m_bodiesBytes > m_options.limits.allBodiesBytes)
        throw Refusal(Unavailable, "the server holds too many requests; try again");
    // Not cleared first, so that memory is touched only as the bytes arrive.
    const auto bytes = std::make_unique_for_overwrite<char[]>(length); // NOLINT(modernize-avoid-c-arrays)
    m_wire.allow(m_options.limits.transfer, length);
    if (!m_wire.readAll({bytes.get(), length}))
        throw Refusal(m_wire.isLate() ? TimedOut : BadRequest, "the body is shorter than its Content-Length");
    m_readWhole = true;
    return m_handler({request.method, request.path, {bytes.get(), length}, request.get_header_value(jsonLengthHeader)});
}

void Conversation::respond(const httplib::Request& request, httplib::Response& response)
{
    try {
        Message message = answer(request);
        response.status = Ok;
        response.body = std::move(message.bytes);
        response.set_header("Content-Type", message.jsonLength > 0 ? "application/octet-stream" : "application/json");
        if (message.jsonLength > 0)
            response.set_header(jsonLengthHeader, std::to_string(message.jsonLength));
    } catch (const Refusal& refusal) {
        setError(response, refusal.status, refusal.what());
    } catch (const std::exception& error) {
        setError(response, Fault, error.what());
    }
    m_wire.allow(m_options.limits.transfer, 0);
}

} // namespace weedscope::remote

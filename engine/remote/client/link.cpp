#include "engine/remote/client/link.h"

#include "engine/core/progress.h"
#include "engine/core/text.h"
#include "engine/remote/protocol.h"
#include "engine/remote/token.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace weedscope::remote {
namespace {

constexpr std::size_t connectionsToEach = 8;
constexpr std::size_t longestComplaint = 300;

bool mayPass(int status)
{
    return status == TimedOut || status == TooMany || (status >= 502 && status <= 504);
}

} // namespace

Link::Link(Address address, const EngineOptions& files, std::stop_token stop)
    : m_address(std::move(address))
    , m_token(readToken(files.tokenFile))
    , m_certificateFile(files.certificateFile)
    , m_stop(std::move(stop))
    , m_free(connectionsToEach)
{
    if (m_address.tls && !m_certificateFile.empty() &&
        readFile(m_certificateFile, 16 * mebibyte).find("CERTIFICATE-----") == std::string::npos)
        throw FileError(m_certificateFile, "this is not a certificate in PEM");
}

std::unique_ptr<Connection> Link::borrow()
{
    std::unique_lock lock(m_mutex);
    if (!m_returned.wait(lock, m_stop, [this] { return !m_free.empty(); }))
        throw Cancelled();
    std::unique_ptr<Connection> connection = std::move(m_free.back());
    m_free.pop_back();
    return connection;
}

void Link::giveBack(std::unique_ptr<Connection> connection)
{
    const std::scoped_lock lock(m_mutex);
    m_free.push_back(std::move(connection));
    m_returned.notify_one();
}

Reply Link::exchange(const Call& call)
{
    std::unique_ptr<Connection> connection = borrow();
    while (true) {
        const bool isNew = !connection;
        try {
            if (isNew)
                connection = Connection::to(m_address, m_token, m_certificateFile);
            Reply reply = connection->exchange(call, m_patience.answer, m_stop);
            giveBack(std::move(connection));
            return reply;
        } catch (const std::exception& error) {
            connection.reset();
            // An old connection may have been closed for lying idle, and any call can safely be made twice.
            if (isNew || dynamic_cast<const Dropped*>(&error) == nullptr) {
                giveBack(nullptr);
                throw;
            }
        }
    }
}

std::string Link::complaintIn(const Reply& reply) const
{
    if (reply.status == Unauthorized)
        return hasToken() ? "it refuses the token" : "it asks for a token file (--token-file)";
    if (reply.status / 100 == 3)
        return "it redirects to another address, which is not followed";
    std::string text;
    try {
        text = jsonOf(reply.bytes).at("error").get<std::string>();
    } catch (const std::exception&) {
        return fmt::format("it answers with status {}", reply.status);
    }
    // Some servers repeat the request in their errors.
    if (hasToken() && text.find(m_token) != std::string::npos)
        text = "(its words are left out, since they hold the token)";
    return fmt::format("it answers with status {}: {}", reply.status, validUtf8(text.substr(0, longestComplaint)));
}

Reply Link::call(const Call& call)
{
    Reply reply = exchange(call);
    if (mayPass(reply.status))
        throw Unreachable(complaintIn(reply));
    if (reply.status != Ok)
        throw Refusal(static_cast<Status>(reply.status), complaintIn(reply));
    return reply;
}

Json Link::json(const Call& call)
{
    return jsonOf(this->call(call).bytes);
}

} // namespace weedscope::remote

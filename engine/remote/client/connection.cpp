#include "engine/remote/client/connection.h"

#include "engine/core/progress.h"
#include "engine/remote/protocol.h"
#include "engine/remote/wire.h"

#include <fmt/core.h>

namespace weedscope::remote {
namespace {

constexpr std::size_t largestReply = 256 * mebibyte;
constexpr std::chrono::milliseconds longestConnecting(5000);

// Our own descriptor of the library's socket, by which another thread can end any wait on it, even to connect.
class Interrupter {
public:
    Interrupter() = default;
    ~Interrupter() { watch(-1); }
    Interrupter(const Interrupter&) = delete;
    Interrupter& operator=(const Interrupter&) = delete;

    void watch(int socket)
    {
        const std::scoped_lock lock(m_mutex);
        if (m_socket >= 0)
            ::close(m_socket);
        m_socket = socket < 0 ? -1 : ::fcntl(socket, F_DUPFD_CLOEXEC, 0);
    }

    void interrupt()
    {
        const std::scoped_lock lock(m_mutex);
        ::shutdown(m_socket, SHUT_RDWR);
    }

private:
    std::mutex m_mutex;
    int m_socket = -1;
};

httplib::Request requestFor(const Call& call)
{
    httplib::Request request;
    request.method = call.method;
    request.path = call.path;
    const Body body = call.body;
    request.content_length_ = body.json.size() + body.tensors.size();
    if (request.content_length_ == 0)
        return request;
    request.set_header("Content-Type", body.tensors.empty() ? "application/json" : "application/octet-stream");
    if (!body.json.empty() && !body.tensors.empty())
        request.set_header(jsonLengthHeader, std::to_string(body.json.size()));
    request.content_provider_ = [body](std::size_t offset, std::size_t /*length*/, httplib::DataSink& sink) {
        const std::string_view part =
            offset < body.json.size() ? body.json.substr(offset) : body.tensors.substr(offset - body.json.size());
        return sink.write(part.data(), part.size());
    };
    return request;
}

template <class Client> class ConnectionOn : public Connection, public Client {
public:
    ConnectionOn(const HostAndPort& place, const std::string& token) : Client(place.host, place.port)
    {
        this->set_keep_alive(true);
        this->set_tcp_nodelay(true);
        this->set_url_encode(false);
        this->set_decompress(false);
        this->set_socket_options([this](int socket) { m_interrupter.watch(socket); });
        this->set_default_headers({{"Host", place.text()}, {"User-Agent", "weedscope"}});
        if (!token.empty())
            this->set_bearer_token_auth(token);
    }

    Reply exchange(const Call& call, std::chrono::milliseconds patience, const std::stop_token& stop) override
    {
        m_time = patience + call.extraTime;
        m_stop = stop;
        m_wasLate = false;
        this->set_connection_timeout(std::min(patience, longestConnecting));
        httplib::Request request = requestFor(call);
        httplib::Response response;
        httplib::Error failure = httplib::Error::Success;
        const std::stop_callback wake(stop, [this] { m_interrupter.interrupt(); });
        if (!stop.stop_requested() && Client::send(request, response, failure))
            return {response.status, std::move(response.body), response.get_header_value(jsonLengthHeader)};
        if (stop.stop_requested())
            throw Cancelled();
        fail(failure);
    }

private:
    [[noreturn]] void fail(httplib::Error failure) const
    {
        if (m_wasLate)
            throw Unreachable(fmt::format("no answer came in {:.1f} s", static_cast<double>(m_time.count()) / 1000));
        switch (failure) {
        case httplib::Error::Connection:
        case httplib::Error::ConnectionTimeout:
            throw Unreachable("nothing answers there");
        case httplib::Error::SSLConnection:
            throw Unreachable("the TLS handshake failed; the server may speak only http");
        case httplib::Error::SSLLoadingCerts:
            throw Error("the certificate to trust cannot be read as PEM");
        case httplib::Error::SSLServerVerification:
            throw Error(
                "its certificate is not trusted, has expired or is for another host; --trust names one to trust");
        default:
            throw Dropped();
        }
    }

    bool process_socket(const typename Client::Socket& socket, std::function<bool(httplib::Stream&)> talk) override
    {
        Wire wire(socket.sock, socket.ssl);
        wire.allow(m_time, largestReply);
        const bool done = !m_stop.stop_requested() && talk(wire);
        m_wasLate = wire.isLate();
        return done;
    }

    Interrupter m_interrupter;
    std::chrono::milliseconds m_time = {};
    std::stop_token m_stop;
    bool m_wasLate = false;
};

} // namespace

std::unique_ptr<Connection> Connection::to(const Address& address, const std::string& token,
                                           const std::filesystem::path& certificateFile)
{
    if (!address.tls)
        return std::make_unique<ConnectionOn<httplib::ClientImpl>>(address.place, token);
    // OpenSSL writes with write(), so a server that has gone would end this program.
    std::ignore = std::signal(SIGPIPE, SIG_IGN);
    auto connection = std::make_unique<ConnectionOn<httplib::SSLClient>>(address.place, token);
    connection->enable_server_certificate_verification(true);
    if (!certificateFile.empty())
        connection->set_ca_cert_path(certificateFile);
    return connection;
}

} // namespace weedscope::remote

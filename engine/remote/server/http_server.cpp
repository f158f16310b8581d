#include "engine/remote/server/http_server.h"

#include "engine/remote/server/conversation.h"

#include <fmt/core.h>

#include <stop_token>

namespace weedscope::remote {
namespace {

using TlsContext = std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)>;

constexpr int threadsThatTurnAway = 8;

TlsContext tlsContextFor(const HttpOptions& options)
{
    if (options.certificateFile.empty())
        return {nullptr, SSL_CTX_free};
    TlsContext context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
    SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
    // Or OpenSSL would ask at the terminal.
    SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return 0; });
    if (SSL_CTX_use_certificate_chain_file(context.get(), options.certificateFile.c_str()) != 1)
        throw FileError(options.certificateFile, "this cannot be read as a certificate in PEM");
    if (SSL_CTX_use_PrivateKey_file(context.get(), options.keyFile.c_str(), SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context.get()) != 1)
        throw FileError(options.keyFile, "this cannot be read as the certificate's key, in PEM with no passphrase");
    return context;
}

} // namespace

class HttpServer::Listener : private httplib::Server {
public:
    Listener(const HttpOptions& options, HttpServer::Handler handler)
        : m_options(options)
        , m_handler(std::move(handler))
        , m_tls(tlsContextFor(options))
    {
        if (options.token.empty() && !options.listen.isLoopback())
            throw Error(fmt::format("other machines could reach {}, so it needs a token: write one with 'openssl rand "
                                    "-hex 32 > token', and add --token-file token",
                                    options.listen.text()));
        bind();
        new_task_queue = [this] { return new httplib::ThreadPool(m_options.limits.connections + threadsThatTurnAway); };
        m_thread = std::thread([this] { listen_after_bind(); });
    }

    ~Listener() override
    {
        // Server::stop() would do nothing if the thread had not begun yet.
        const int socket = svr_sock_.exchange(INVALID_SOCKET);
        ::shutdown(socket, SHUT_RDWR);
        m_stop.request_stop();
        m_thread.join();
        ::close(socket);
    }

    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    [[nodiscard]] Address address() const { return {m_tls != nullptr, m_options.listen}; }

private:
    void bind()
    {
        // In place of the usual SO_REUSEPORT, with which a second server would silently share the port.
        set_socket_options([](int socket) {
            const int yes = 1;
            ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        });
        set_tcp_nodelay(true);
        HostAndPort& place = m_options.listen;
        errno = 0;
        const int port = place.port == 0                        ? bind_to_any_port(place.host)
                         : bind_to_port(place.host, place.port) ? place.port
                                                                : -1;
        if (port < 0)
            throw Error(fmt::format("cannot listen on {}: {}", place.text(),
                                    errno == 0 ? "there is no such host" : std::generic_category().message(errno)));
        place.port = port;
        // The library's queue of 5 would make a burst of connections wait a second.
        ::listen(svr_sock_, SOMAXCONN);
    }

    bool process_and_close_socket(socket_t socket) override
    {
        const bool hasRoom = ++m_connections <= m_options.limits.connections;
        if (!hasRoom)
            --m_connections;
        converse(socket, hasRoom);
        if (hasRoom)
            --m_connections;
        ::close(socket);
        return true;
    }

    void converse(int socket, bool hasRoom)
    {
        const std::stop_callback wake(m_stop.get_token(), [socket] { ::shutdown(socket, SHUT_RDWR); });
        const std::unique_ptr<SSL, decltype(&SSL_free)> tls(m_tls ? SSL_new(m_tls.get()) : nullptr, SSL_free);
        Wire wire(socket, tls.get());
        wire.allow(hasRoom ? m_options.limits.idle : std::chrono::milliseconds(500), 0);
        if (m_tls && (!tls || SSL_set_fd(tls.get(), socket) != 1 || !wire.acceptTls()))
            return;
        Conversation conversation(wire, m_options, m_handler, m_bodiesBytes);
        if (hasRoom)
            conversation.serve();
        else
            conversation.turnAway();
    }

    HttpOptions m_options;
    HttpServer::Handler m_handler;
    TlsContext m_tls;
    std::atomic<int> m_connections = 0;
    std::atomic<std::size_t> m_bodiesBytes = 0;
    std::stop_source m_stop;
    std::thread m_thread;
};

HttpServer::HttpServer(const HttpOptions& options, Handler handler)
    : m_listener(std::make_unique<Listener>(options, std::move(handler)))
{
}

HttpServer::~HttpServer() = default;

Address HttpServer::address() const
{
    return m_listener->address();
}

} // namespace weedscope::remote

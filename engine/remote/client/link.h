#pragma once

#include "engine/engines/engine_options.h"
#include "engine/remote/client/connection.h"
#include "engine/remote/client/patience.h"

#include <condition_variable>
#include <mutex>

namespace weedscope::remote {

/// The connections to one server, for any number of threads.
class Link {
public:
    /// Throws FileError for the token or the certificate.
    Link(Address address, const EngineOptions& files, std::stop_token stop);

    [[nodiscard]] const Address& address() const { return m_address; }
    [[nodiscard]] bool hasToken() const { return !m_token.empty(); }

    /// The answer, if its status is 200. Throws Unreachable, Refusal for another status, Error or Cancelled.
    Reply call(const Call& call);
    Json json(const Call& call);

private:
    std::unique_ptr<Connection> borrow();
    void giveBack(std::unique_ptr<Connection> connection);
    Reply exchange(const Call& call);
    [[nodiscard]] std::string complaintIn(const Reply& reply) const;

    Address m_address;
    std::string m_token;
    std::filesystem::path m_certificateFile;
    std::stop_token m_stop;
    Patience m_patience;
    std::mutex m_mutex;
    std::condition_variable_any m_returned;
    /// A null one is room for a new one.
    std::vector<std::unique_ptr<Connection>> m_free;
};

} // namespace weedscope::remote

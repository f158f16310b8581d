#include "engine/remote/client/remote_meter.h"

#include "engine/remote/extension.h"

#include <nlohmann/json.hpp>

namespace weedscope::remote {

Sampled RemoteMeter::during(const std::function<void()>& work)
{
    Sampled sampled;
    // Whether a lost server or a stop ends the bench is for the work to say.
    const auto attempt = [&](const auto& step) {
        try {
            step();
        } catch (const std::exception& error) {
            sampled.reason = std::string("the server's sensor could not be read: ") + error.what();
        }
    };
    const std::string path = "/v2/weedscope/power";
    std::string id;
    attempt([&] { m_link->json({"POST", path}).at("id").get_to(id); });
    work();
    if (!id.empty())
        attempt([&] { sampled = sampledFrom(m_link->json({"POST", path + '/' + percentEncoded(id)})); });
    return sampled;
}

} // namespace weedscope::remote

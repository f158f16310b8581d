#include "engine/remote/server/power_watch.h"

#include "engine/remote/protocol.h"

#include <condition_variable>
#include <random>

namespace weedscope::remote {
namespace {

// Longer than any bench, and an end for the watch of a client that has gone.
constexpr std::chrono::minutes longestWatch(65);

void sleepUntilStopped(const std::stop_token& stop)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, longestWatch, [] { return false; });
}

} // namespace

std::string PowerWatch::start()
{
    const std::scoped_lock lock(m_mutex);
    m_thread = {};
    m_thread = std::jthread([this](const std::stop_token& stop) {
        try {
            m_sampled = m_meter->during([&] { sleepUntilStopped(stop); });
        } catch (const std::exception& error) {
            m_sampled = {{}, {}, error.what()};
        }
    });
    return m_id = std::to_string(std::random_device()());
}

Sampled PowerWatch::finish(std::string_view id)
{
    const std::scoped_lock lock(m_mutex);
    if (!m_thread.joinable() || id != m_id)
        throw Refusal(NotFound, "that watch has ended: the server was restarted, or another client began one");
    m_thread = {};
    return std::move(m_sampled);
}

} // namespace weedscope::remote

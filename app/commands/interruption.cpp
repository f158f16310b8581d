#include "app/commands/interruption.h"

#include <atomic>
#include <condition_variable>
#include <csignal>

namespace weedscope::commands {
namespace {

std::atomic<bool> interrupted = false;

} // namespace

Interruption::Interruption()
{
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) { interrupted = true; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM})
        ::sigaction(signal, &action, nullptr);
    m_relay = std::jthread([this](const std::stop_token& done) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        while (!interrupted && !done.stop_requested())
            std::condition_variable_any().wait_for(lock, done, std::chrono::milliseconds(100), [] { return false; });
        m_stop.request_stop();
    });
}

bool Interruption::happened()
{
    return interrupted;
}

} // namespace weedscope::commands

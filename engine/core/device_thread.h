#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace weedscope {

/// A thread for work that can stick where no stop is heard: in a name look-up, a driver or a lost network drive. Its
/// destructor asks it to stop, and leaves it behind if it does not. So the work must own all that it touches.
class DeviceThread {
public:
    explicit DeviceThread(std::function<void(const std::stop_token&)> work)
    {
        std::promise<void> ending;
        m_ended = ending.get_future();
        m_thread = std::jthread([run = std::move(work), end = std::move(ending)](const std::stop_token& stop) mutable {
            run(stop);
            end.set_value();
        });
    }

    ~DeviceThread()
    {
        m_thread.request_stop();
        if (m_ended.wait_for(std::chrono::seconds(1)) != std::future_status::ready)
            m_thread.detach();
    }

private:
    std::future<void> m_ended;
    std::jthread m_thread;
};

/// False if it was stopped.
inline bool sleepUntil(std::chrono::steady_clock::time_point moment, const std::stop_token& stop)
{
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, moment, [] { return false; });
    return !stop.stop_requested();
}

inline std::chrono::steady_clock::duration durationOf(double seconds)
{
    return std::chrono::round<std::chrono::steady_clock::duration>(std::chrono::duration<double>(seconds));
}

inline double inSeconds(std::chrono::steady_clock::duration duration)
{
    return std::chrono::duration<double>(duration).count();
}

} // namespace weedscope

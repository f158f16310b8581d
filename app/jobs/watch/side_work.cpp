#include "app/jobs/watch/side_work.h"

#include <sys/resource.h>

namespace weedscope {

SideWork::SideWork(std::size_t capacity, bool isLive)
    : m_capacity(capacity)
    , m_isLive(isLive)
    , m_thread([this] { work(); })
{
}

bool SideWork::offer(std::function<void()> task, bool mayWait)
{
    std::unique_lock lock(m_mutex);
    const auto hasRoom = [this] { return m_tasks.size() < m_capacity; };
    if (mayWait || !m_isLive)
        m_changed.wait(lock, [&] { return m_ended || hasRoom(); });
    if (m_ended || !hasRoom())
        return false;
    m_tasks.push_back(std::move(task));
    m_changed.notify_all();
    return true;
}

void SideWork::finish(std::function<void()> last)
{
    {
        const std::scoped_lock lock(m_mutex);
        if (last && !m_ended)
            m_tasks.push_back(std::move(last));
        m_ended = true;
    }
    m_changed.notify_all();
    if (m_thread.joinable())
        m_thread.join();
}

std::string SideWork::failure() const
{
    const std::scoped_lock lock(m_mutex);
    return m_failure;
}

void SideWork::work()
try {
    // On Linux, this is for the calling thread alone.
    if (m_isLive)
        ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + 5);
    while (true) {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [this] { return m_ended || !m_tasks.empty(); });
        if (m_tasks.empty())
            return;
        const std::function<void()> task = std::move(m_tasks.front());
        m_tasks.pop_front();
        lock.unlock();
        m_changed.notify_all();
        task();
    }
} catch (const std::exception& error) {
    const std::scoped_lock lock(m_mutex);
    m_failure = error.what();
    m_ended = true;
    m_tasks.clear();
    m_changed.notify_all();
}

} // namespace weedscope

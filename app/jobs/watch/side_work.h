#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace weedscope {

/// Slow work beside a watch, on a thread of its own and behind a short queue. The first task that throws ends it.
class SideWork {
public:
    /// Live work is turned away when the queue is full, and gives way to results for the processor. Other work waits.
    SideWork(std::size_t capacity, bool isLive);
    ~SideWork() { finish(); }
    SideWork(const SideWork&) = delete;
    SideWork& operator=(const SideWork&) = delete;

    /// False if it was turned away. With `mayWait`, that happens only after the end.
    bool offer(std::function<void()> task, bool mayWait = false);
    /// Does what is queued and then `last`, and takes no more.
    void finish(std::function<void()> last = {});
    /// What a task threw, or empty.
    [[nodiscard]] std::string failure() const;

private:
    void work();

    std::size_t m_capacity;
    bool m_isLive;
    mutable std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<std::function<void()>> m_tasks;
    bool m_ended = false;
    std::string m_failure;
    std::thread m_thread;
};

} // namespace weedscope

#pragma once

#include "engine/engines/engine_options.h"

#include <functional>
#include <stop_token>
#include <string>
#include <utility>

namespace weedscope::remote {

/// What a program lends to the remote engines that its jobs open. They alone can wait without end, so this goes around
/// a job rather than through every job and engine.
struct Caller {
    /// Ends any wait with Cancelled.
    std::stop_token stop = {};
    /// Hears, on any thread, that a server is lost or back.
    std::function<void(const std::string&)> note = {};
    /// The token and certificate of each server, in place of the engine's options.
    std::function<EngineOptions(const std::string& address)> filesFor = {};
};

/// While it lives, the engines that this thread opens have this caller.
class CallerScope {
public:
    explicit CallerScope(Caller caller) : m_outer(std::exchange(ofThisThread(), std::move(caller))) {}
    ~CallerScope() { ofThisThread() = std::move(m_outer); }
    CallerScope(const CallerScope&) = delete;
    CallerScope& operator=(const CallerScope&) = delete;

    static Caller current() { return ofThisThread(); }

private:
    static Caller& ofThisThread()
    {
        thread_local Caller caller;
        return caller;
    }

    Caller m_outer;
};

} // namespace weedscope::remote
